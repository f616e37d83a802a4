/* Making a search in a test. */
#pragma once

#include "check.h"
#include "common/search/search.h"

typedef evo_search *owned_search;
static inline void owned_search_free(owned_search *search) { evo_search_destroy(*search); }

/* Overrides the defaults by the JSON object `settings`. */
static inline evo_status try_search(const evo_optimiser *optimiser, const char *settings,
                                    evo_problem problem, evo_search **search) {
    EVO_AUTO(evo_json) json = NULL;
    EVO_AUTO_FREE char *values = NULL;
    EVO_TRY(evo_json_parse(evo_span_of_text(settings), &json));
    EVO_TRY(EVO_NEW(values, optimiser->settings_size));
    evo_settings_default(optimiser->settings, values);
    EVO_TRY(evo_settings_read(optimiser->settings, json, "method", NULL, values));
    return evo_search_create(optimiser, values, &problem, search);
}

static inline evo_search *started_search(const evo_optimiser *optimiser, const char *settings,
                                         evo_problem problem, const double *start) {
    evo_search *search = NULL;
    assert_ok(try_search(optimiser, settings, problem, &search));
    evo_search_restart(search, 1, start, start != NULL);
    return search;
}
