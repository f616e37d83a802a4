#include "common/wording.h"

bool evo_on_command_line;
