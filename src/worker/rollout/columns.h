/* An episode's result is a row of doubles, and a job's is the sum of its rows, in their order. The
 * transport, the journal and the evaluator know only a row's width. */
#pragma once

#include "worker/interface/game.h"

/* Every row starts with these. A failed episode has a score of NaN. */
enum { EVO_COLUMN_SCORE, EVO_COLUMN_STEPS, EVO_COLUMN_FAILED, EVO_COLUMN_WON, EVO_FIRST_COLUMNS };

/* Columns that cost time to fill, and so come only on request. */
enum { EVO_WANT_REWARD = 1 };

/* Where the other columns start; 0 for one that is left out. */
typedef struct evo_columns {
    int width;
    int reward; /* the sum of the shaped rewards */
    int objectives, objective_count;
} evo_columns;

static inline evo_columns evo_columns_for(const evo_model *model, unsigned wanted) {
    evo_columns columns = {.width = EVO_FIRST_COLUMNS, .objective_count = model->spec.objectives};
    if (wanted & EVO_WANT_REWARD) columns.reward = columns.width++;
    if (columns.objective_count) columns.objectives = columns.width;
    columns.width += columns.objective_count;
    return columns;
}

/* What training ranks by: the reward if that was asked for, or else the score. */
static inline int evo_fitness_column(const evo_columns *columns) {
    return columns->reward ? columns->reward : EVO_COLUMN_SCORE;
}

static inline void evo_row_add_outcome(double *row, const evo_columns *columns,
                                       const evo_outcome *outcome) {
    row[EVO_COLUMN_SCORE] += outcome->score;
    row[EVO_COLUMN_STEPS] += outcome->steps;
    row[EVO_COLUMN_FAILED] += (outcome->flags & EVO_BROKEN) != 0;
    row[EVO_COLUMN_WON] += (outcome->flags & EVO_WON) != 0;
    if (columns->reward) row[columns->reward] += outcome->reward;
    for (int i = 0; i < columns->objective_count; i++)
        row[columns->objectives + i] += outcome->objectives[i];
}
