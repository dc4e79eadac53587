/* Symmetric matrices as arrays of n by n numbers, with n up to MOST_UNKNOWNS. */
#ifndef SUBTOWER_OPTIMISE_MATRIX_H
#define SUBTOWER_OPTIMISE_MATRIX_H

#include <stddef.h>

/* Replaces the matrix, made symmetric first, by the one with the same eigenvectors and with
 * `change` applied to its eigenvalues: an inverse or a root, for example. Returns the sum of the
 * logarithms of the new eigenvalues. A matrix with an entry that is not finite counts as zero. */
double matrix_change_eigenvalues(double *matrix, size_t n, double (*change)(double));

/* For the above. The first two give 0 for an eigenvalue that is nearly 0, or less. */
double eigenvalue_inverse(double eigenvalue);
double eigenvalue_inverse_root(double eigenvalue);
double eigenvalue_root(double eigenvalue);

/* `product` must be neither of the others. */
void matrix_times(const double *matrix, const double *vector, size_t n, double *product);
double vector_dot(const double *first, const double *second, size_t n);

#endif
