#include "cli/views/film.h"

void evo_film_free(evo_film *film) {
    free(film->frames);
    free(film->shapes);
}

static evo_status add_frame(evo_film *film, const evo_match *match, evo_scene *scene) {
    EVO_TRY(evo_look(match, scene));
    EVO_TRY(EVO_RESERVE(film->frames, film->capacity, film->count + 1));
    EVO_TRY(EVO_RESERVE(film->shapes, film->shape_capacity, film->shape_count + scene->count + 1));
    film->width = scene->width;
    film->height = scene->height;
    film->outcome = evo_match_outcome(match);
    film->reached_end = match->over;
    film->frames[film->count++] =
        (evo_frame){film->shape_count, scene->count, match->steps, film->outcome.score};
    memcpy(film->shapes + film->shape_count, scene->shapes, scene->count * sizeof(evo_shape));
    film->shape_count += scene->count;
    return EVO_OK;
}

static void drop_every_other_frame(evo_film *film) {
    size_t kept = 0;
    film->shape_count = 0;
    for (size_t i = 0; i < film->count; i += 2) {
        evo_frame frame = film->frames[i];
        memmove(film->shapes + film->shape_count, film->shapes + frame.first,
                frame.count * sizeof(evo_shape));
        frame.first = film->shape_count;
        film->frames[kept++] = frame;
        film->shape_count += frame.count;
    }
    film->count = kept;
    film->stride *= 2;
}

evo_status evo_film_record(evo_film *film, const evo_model *model, evo_span agent,
                           evo_episode episode, evo_shoot shoot) {
    EVO_AUTO(evo_match) match = {0};
    EVO_AUTO_FREE evo_scene *scene = NULL;
    EVO_TRY(EVO_NEW(scene, 1));
    EVO_TRY(evo_match_start(&match, model, agent, episode));
    film->pace = evo_pace_of(model);
    film->stride = (film->pace + shoot.most_frames_a_second - 1) / shoot.most_frames_a_second;
    while (match.steps < shoot.first_step && !match.over) EVO_TRY(evo_match_step(&match, NULL));
    if (match.over)
        return evo_fail(EVO_BAD_INPUT, "the episode is over after %u steps", match.steps);

    for (uint32_t step = 0; !match.over && (!shoot.steps || step < shoot.steps); step++) {
        if (step % film->stride == 0) EVO_TRY(add_frame(film, &match, scene));
        if (film->count > 2 &&
            (film->count > shoot.most_frames || film->shape_count > shoot.most_shapes))
            drop_every_other_frame(film);
        EVO_TRY(evo_match_step(&match, NULL));
    }
    return add_frame(film, &match, scene);
}
