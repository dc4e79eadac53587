/* Commands, parameters and likelihoods, through the public header alone. */
#include "tests/support/test.h"

#include <math.h>
#include <subtower/subtower.h>

/* With one disk, `optimal` has one move of the two. */
static void import_four_trials(void) {
    test_write_file("m.csv", "trial,from,to\n1,A,C\n2,A,C\n3,A,C\n4,A,B\n");
    SubtowerJob *job =
        subtower_job_new((const char *[]){"import", "m.csv", "--db=s.db", "--disks=1", NULL}, NULL);
    REQUIRE(job);
    const SubtowerJobResult *result = subtower_job_wait(job, -1);
    ASSERT_INT(result->status, 0);
    ASSERT_CONTAINS(result->output, "Added 4 trials.");
    ASSERT_CONTAINS(result->messages, "no subject is named");
    subtower_job_free(job);
}

TEST(a_job_gives_its_json_as_tables) {
    import_four_trials();
    SubtowerJob *job = subtower_job_new(
        (const char *[]){"fit", "--db=s.db", "--model=optimal", "--json", NULL}, NULL);
    REQUIRE(job);
    const SubtowerJobResult *result = subtower_job_wait(job, -1);
    REQUIRE(result->table_count == 3);
    ASSERT_STRING(result->tables[2].name, "subjects_trials");
    ASSERT_CONTAINS(result->tables[2].csv, "model,subject,trial,moves,matched,");
    ASSERT_CONTAINS(result->tables[2].csv, "\noptimal,m,4,1,0,");
    subtower_job_free(job);
    SubtowerError error;
    CU_ASSERT_PTR_NULL(subtower_job_new((const char *[]){"shell", NULL}, &error));
    ASSERT_CONTAINS(error.message, "no command 'shell'");
}

/* At an error rate e the likelihood is (1 - e/2)^3 (e/2). */
TEST(a_likelihood_and_its_gradient_are_those_worked_out_by_hand) {
    import_four_trials();
    SubtowerError error;
    SubtowerLikelihood *likelihood = subtower_likelihood_new(
        &(SubtowerLikelihoodOptions){"s.db", "optimal", (const char *[]){"error-rate", NULL},
                                     .threads = 1},
        &error);
    REQUIRE(likelihood);
    ASSERT_STRING(subtower_likelihood_parameter(likelihood, 0)->name, "error-rate");
    CU_ASSERT_PTR_NULL(subtower_likelihood_parameter(likelihood, 1));
    double height = 0;
    double slope = 0;
    CU_ASSERT_TRUE(subtower_likelihood_evaluate(likelihood, (double[]){0.2}, 1, true, &height,
                                                &slope, &error));
    ASSERT_NEAR(height, 3 * log(0.9) + log(0.1), 1e-12);
    ASSERT_NEAR(slope, -1.5 / 0.9 + 5, 1e-12);
    CU_ASSERT_TRUE(
        subtower_likelihood_evaluate(likelihood, (double[]){2}, 1, false, &height, NULL, &error));
    CU_ASSERT_TRUE(isinf(height) && height < 0);
    CU_ASSERT_FALSE(subtower_likelihood_evaluate(likelihood, (double[]){1, 1}, 2, false, &height,
                                                 NULL, &error));
    subtower_likelihood_free(likelihood);
}

TEST(a_parameter_shows_its_present_value) {
    SubtowerModel *model = subtower_model_open("genop", NULL, 0, NULL);
    REQUIRE(model && subtower_model_set(model, "chunking", "off", NULL));
    const SubtowerParameter *parameter = subtower_model_parameter(model, 0);
    ASSERT_STRING(parameter->choices[(int)parameter->value], "off");
    subtower_model_free(model);
}
