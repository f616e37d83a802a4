#pragma once

#include "master/methods/shared/method.h"

#include <evocade/train.h>

extern const evo_method evo_method_own;
/* What that method calls on this thread; or NULL. */
extern _Thread_local const evo_own_method *evo_host_method;
