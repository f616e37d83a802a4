/* Breeds each live population on its own cycle: by the game's ticks, or on a thread each. */
#include "api/live/population.h"

#include <stdio.h>
#include <time.h>

evo_status evo_manager_open(evo_manager **manager) { return EVO_NEW(*manager, 1); }

void evo_manager_close(evo_manager *manager) {
    if (!manager) return;
    evo_manager_stop_threads(manager);
    /* All creatures go first, since one's callback may look at another population. */
    for (evo_population *p = manager->first; p; p = p->next) evo_population_clear(p);
    for (evo_population *p; (p = manager->first);) {
        manager->first = p->next;
        evo_population_destroy(p);
    }
    free(manager);
}

evo_population *evo_manager_find(const evo_manager *manager, const char *name) {
    evo_population *p = manager->first;
    while (p && strcmp(p->name, name) != 0) p = p->next;
    return p;
}

evo_status evo_manager_refuse_in_callback(const evo_manager *manager) {
    return manager->callbacks
               ? evo_fail(EVO_BAD_INPUT,
                          "a spawn or remove callback cannot tick, load or add a population")
               : EVO_OK;
}

/* With the lock held. False if the thread is to stop. */
static bool wait_for_cycle(evo_population *p) {
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    double seconds = 1e-9 * (double)due.tv_nsec + p->plan.cycle_seconds;
    due = (struct timespec){due.tv_sec + (time_t)seconds, (long)(1e9 * (seconds - floor(seconds)))};
    while (!p->stopping && pthread_cond_timedwait(&p->changed, &p->lock, &due) == 0) {
    }
    while (!p->stopping && p->bred) pthread_cond_wait(&p->changed, &p->lock);
    return !p->stopping;
}

static void *breed_by_the_clock(void *population) {
    evo_population *p = population;
    pthread_mutex_lock(&p->lock);
    while (wait_for_cycle(p)) {
        evo_cycle_copy_members(p);
        pthread_mutex_unlock(&p->lock);
        p->failure = evo_cycle_breed(p);
        if (p->failure != EVO_OK) snprintf(p->why, sizeof p->why, "%s", evo_last_error());
        pthread_mutex_lock(&p->lock);
        p->bred = true;
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

static evo_status start_thread(evo_population *p) {
    int error = p->has_thread ? 0 : pthread_create(&p->thread, NULL, breed_by_the_clock, p);
    p->has_thread = !error;
    return error
               ? evo_fail(EVO_FAILED, "cannot start a thread for %s: %s", p->name, strerror(error))
               : EVO_OK;
}

evo_status evo_manager_start_threads(evo_manager *manager) {
    evo_status status = EVO_OK;
    manager->threaded = true;
    for (evo_population *p = manager->first; p && status == EVO_OK; p = p->next)
        status = start_thread(p);
    if (status != EVO_OK) evo_manager_stop_threads(manager);
    return status;
}

void evo_manager_stop_threads(evo_manager *manager) {
    for (evo_population *p = manager->first; p; p = p->next) {
        if (!p->has_thread) continue;
        pthread_mutex_lock(&p->lock);
        p->stopping = true;
        pthread_cond_signal(&p->changed);
        pthread_mutex_unlock(&p->lock);
        pthread_join(p->thread, NULL);
        p->has_thread = p->stopping = p->bred = false;
    }
    manager->threaded = false;
}

evo_status evo_manager_add(evo_manager *manager, const evo_population_plan *plan,
                           evo_population **population) {
    EVO_TRY(evo_manager_refuse_in_callback(manager));
    if (!plan->name || evo_manager_find(manager, plan->name))
        return evo_fail(EVO_BAD_INPUT, "a population needs a name that no other has");
    evo_population **last = &manager->first;
    while (*last) last = &(*last)->next;
    EVO_TRY(evo_population_create(manager, plan, last));
    if (population) *population = *last;
    evo_cycle_initialise(*last);
    evo_population_apply_cycle(*last);
    return manager->threaded ? start_thread(*last) : EVO_OK;
}

static evo_status breed_by_ticks(evo_population *p) {
    if (++p->ticks < p->plan.cycle_ticks) return EVO_OK;
    p->ticks = 0;
    evo_cycle_copy_members(p);
    EVO_TRY(evo_cycle_breed(p));
    evo_population_apply_cycle(p);
    p->cycles++;
    return EVO_OK;
}

static evo_status apply_cycle_from_thread(evo_population *p) {
    pthread_mutex_lock(&p->lock);
    bool bred = p->bred;
    pthread_mutex_unlock(&p->lock);
    if (!bred) return EVO_OK;
    evo_status status = p->failure;
    if (status == EVO_OK)
        evo_population_apply_cycle(p);
    else
        evo_set_error("%s", p->why);
    pthread_mutex_lock(&p->lock);
    p->cycles += status == EVO_OK;
    p->bred = false;
    pthread_cond_signal(&p->changed);
    pthread_mutex_unlock(&p->lock);
    return status;
}

evo_status evo_manager_tick(evo_manager *manager) {
    EVO_TRY(evo_manager_refuse_in_callback(manager));
    for (evo_population *p = manager->first; p; p = p->next)
        EVO_TRY(p->has_thread ? apply_cycle_from_thread(p) : breed_by_ticks(p));
    return EVO_OK;
}
