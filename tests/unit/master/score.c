#include "master/evaluator/score.h"
#include "check.h"

#include <math.h>

static evo_score score_of(const evo_outcome *outcomes, uint32_t count, double worst) {
    const evo_columns columns = {.width = EVO_FIRST_COLUMNS};
    EVO_AUTO(evo_submission) submission = {0};
    assert_ok(
        evo_submission_add(&submission, (evo_job){.episodes.count = count, .detail = EVO_ROWS}));
    assert_ok(evo_submission_start(&submission, columns));
    assert_ok(EVO_NEW(submission.jobs->rows, count * columns.width));
    for (uint32_t n = 0; n < count; n++)
        evo_row_add_outcome(submission.jobs->rows + n * columns.width, &columns, &outcomes[n]);
    evo_submission_sum_up(&submission);
    return evo_score_of(&submission, 0, worst);
}

/* The half-widths come from a table of Student's t, for the scores 0, 1, 2 and so on. */
Test(score, the_interval_is_students) {
    static const struct {
        size_t count;
        double half_width;
    } CASES[] = {{2, 6.3531}, {5, 1.9632}, {7, 1.9979}, {30, 3.2872}};
    evo_outcome outcomes[30] = {0};
    for (int i = 0; i < 30; i++)
        outcomes[i] = (evo_outcome){.score = i, .flags = i == 1 ? EVO_WON : 0};
    for (size_t i = 0; i < EVO_COUNT(CASES); i++) {
        double last = (double)CASES[i].count - 1;
        evo_score score = score_of(outcomes, CASES[i].count, NAN);
        cr_assert_float_eq(score.ci95, CASES[i].half_width, 1e-3);
        cr_assert(score.mean == last / 2 && score.min == 0 && score.max == last &&
                  score.win_rate == 1 / (last + 1));
    }
}

Test(score, a_failed_episode_counts_as_the_worst) {
    const evo_outcome outcomes[] = {
        {.score = NAN, .flags = EVO_BROKEN}, {.score = 7}, {.score = -2}};
    evo_score score = score_of(outcomes, 3, NAN);
    cr_assert(score.mean == 1 && score.failed == 1 && score.min == -2);
    cr_assert(isnan(score_of(outcomes, 1, NAN).mean));
    cr_assert_eq(score_of(outcomes, 3, 0).mean, 1);
    score = score_of(outcomes, 3, -8);
    cr_assert(score.mean == -1 && score.min == -8 && score.max == 7);
    cr_assert_eq(score_of(outcomes, 1, -8).mean, -8);
    cr_assert_eq(score_of(outcomes + 1, 2, -8).min, -2);
}
