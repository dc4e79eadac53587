#include "analysis/optimise/matrix.h"

#include "analysis/stats/distribution.h"
#include "base/alloc.h"

#include <gsl/gsl_eigen.h>
#include <string.h>

static const double NEARLY_ZERO = 1e-9;

double eigenvalue_inverse(double eigenvalue) {
    return eigenvalue > NEARLY_ZERO ? 1 / eigenvalue : 0;
}

double eigenvalue_inverse_root(double eigenvalue) {
    return sqrt(eigenvalue_inverse(eigenvalue));
}

double eigenvalue_root(double eigenvalue) {
    return sqrt(fmax(eigenvalue, 0));
}

static void symmetrise(double *matrix, size_t n) {
    bool finite = true;
    for (size_t row = 0; row < n; row++) {
        for (size_t column = 0; column <= row; column++) {
            double mean = (matrix[row * n + column] + matrix[column * n + row]) / 2;
            matrix[row * n + column] = matrix[column * n + row] = mean;
            finite = finite && isfinite(mean);
        }
    }
    if (!finite) {
        memset(matrix, 0, n * n * sizeof *matrix);
    }
}

double matrix_change_eigenvalues(double *matrix, size_t n, double (*change)(double)) {
    if (n == 0) {
        return 0;
    }
    distribution_silence_gsl();
    symmetrise(matrix, n);
    double *vectors = NEW_ARRAY(double, (n + 1) * n);
    double *values = vectors + n * n;
    gsl_matrix_view matrix_view = gsl_matrix_view_array(matrix, n, n);
    gsl_matrix_view vector_view = gsl_matrix_view_array(vectors, n, n);
    gsl_vector_view value_view = gsl_vector_view_array(values, n);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(n);
    gsl_eigen_symmv(&matrix_view.matrix, &value_view.vector, &vector_view.matrix, workspace);
    gsl_eigen_symmv_free(workspace);

    double log_determinant = 0;
    memset(matrix, 0, n * n * sizeof *matrix);
    for (size_t k = 0; k < n; k++) {
        double value = change(values[k]);
        log_determinant += log(value);
        for (size_t row = 0; row < n; row++) {
            for (size_t column = 0; column < n; column++) {
                matrix[row * n + column] += value * vectors[row * n + k] * vectors[column * n + k];
            }
        }
    }
    free(vectors);
    return log_determinant;
}

double vector_dot(const double *first, const double *second, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum += first[i] * second[i];
    }
    return sum;
}

void matrix_times(const double *matrix, const double *vector, size_t n, double *product) {
    for (size_t row = 0; row < n; row++) {
        product[row] = vector_dot(&matrix[row * n], vector, n);
    }
}
