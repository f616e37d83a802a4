/* A population as named arrays. docs/methods/neat.md describes them. */
#include "master/methods/neat/population.h"

#include <math.h>

static const struct species_field {
    const char *name;
    evo_type type;
    size_t offset;
} SPECIES_FIELDS[] = {
    {"method/species/id", EVO_U64, offsetof(neat_species, id)},
    {"method/species/size", EVO_U32, offsetof(neat_species, size)},
    {"method/species/offspring", EVO_U32, offsetof(neat_species, offspring)},
    {"method/species/stagnant", EVO_U32, offsetof(neat_species, stagnant)},
    {"method/species/best", EVO_F64, offsetof(neat_species, best)},
};

evo_status evo_neat_save(const neat_population *neat, evo_state *state) {
    size_t count = neat->representatives.count;
    for (size_t n = 0; n < EVO_COUNT(SPECIES_FIELDS); n++) {
        struct species_field field = SPECIES_FIELDS[n];
        size_t size = evo_type_size(field.type);
        char *values;
        EVO_TRY(evo_state_add(state, field.name, field.type, count, 1, &values));
        for (size_t s = 0; s < count; s++)
            memcpy(values + s * size, (const char *)&neat->species[s] + field.offset, size);
    }
    EVO_TRY(evo_state_put(state, "method/species_founded", EVO_U64, 1, 1, &neat->species_founded));
    EVO_TRY(evo_state_put(state, "method/threshold", EVO_F64, 1, 1, &neat->threshold));
    EVO_TRY(evo_genome_factory_save(&neat->factory, state));
    EVO_TRY(evo_genomes_save(&neat->representatives, "method/representatives", state));
    return evo_genomes_save(&neat->genomes, "method/genomes", state);
}

static evo_status load_species(neat_population *neat, const evo_state *state) {
    size_t count = neat->representatives.count;
    if (count > NEAT_MAX_SPECIES)
        return evo_fail(EVO_BAD_INPUT, "%zu species are saved; the limit is %d", count,
                        NEAT_MAX_SPECIES);
    uint64_t values[NEAT_MAX_SPECIES];
    for (size_t n = 0; n < EVO_COUNT(SPECIES_FIELDS); n++) {
        struct species_field field = SPECIES_FIELDS[n];
        size_t size = evo_type_size(field.type);
        EVO_TRY(evo_state_get(state, field.name, field.type, count, 1, values));
        for (size_t s = 0; s < count; s++)
            memcpy((char *)&neat->species[s] + field.offset, (char *)values + s * size, size);
    }
    uint64_t offspring = 0;
    for (size_t s = 0; s < count; s++) offspring += neat->species[s].offspring;
    if (count && offspring != neat->genomes.count)
        return evo_fail(EVO_BAD_INPUT, "the saved species' offspring are not the saved genomes");
    return EVO_OK;
}

evo_status evo_neat_load(neat_population *neat, const evo_state *state) {
    EVO_TRY(evo_genome_factory_load(&neat->factory, state));
    EVO_TRY(
        evo_genomes_load(&neat->factory, state, "method/representatives", &neat->representatives));
    EVO_TRY(evo_genomes_load(&neat->factory, state, "method/genomes", &neat->genomes));
    if (neat->genomes.count != (size_t)neat->settings->population)
        return evo_fail(EVO_BAD_INPUT, "%zu genomes are saved, but method.population is %d",
                        neat->genomes.count, neat->settings->population);
    EVO_TRY(evo_state_get(state, "method/species_founded", EVO_U64, 1, 1, &neat->species_founded));
    EVO_TRY(evo_state_get(state, "method/threshold", EVO_F64, 1, 1, &neat->threshold));
    if (!isfinite(neat->threshold) || neat->threshold < 0)
        return evo_fail(EVO_BAD_INPUT, "the saved threshold is negative or not a number");
    return load_species(neat, state);
}
