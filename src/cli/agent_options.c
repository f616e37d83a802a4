#include "cli/agent_options.h"

evo_status evo_read_agent_query(const evo_arguments *arguments, evo_source_query *query) {
    static const char *const POLICIES[] = {"idle", "random", NULL};
    *query = (evo_source_query){
        .path = arguments->operands[0],
        .overrides = arguments->overrides,
        .of_front = evo_option_text(arguments, "member"),
    };
    int policy = -1;
    EVO_TRY(evo_option_choice(arguments, "policy", POLICIES, &policy));
    if (policy >= 0) query->baseline = policy ? EVO_AGENT_RANDOM : EVO_AGENT_IDLE;
    EVO_TRY(
        evo_option_integer(arguments, "generation", 1, (int64_t)EVO_MAX_LONG, &query->generation));
    EVO_TRY(evo_option_integer(arguments, "opponent", 1, (int64_t)EVO_MAX_LONG, &query->opponent));
    return evo_option_integer(arguments, "member", 0, EVO_MAX_POPULATION, &query->member);
}
