/*
 * Turns a recipe into operations, at the prices of one core.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/uop.h"

#include <glib.h>
#include <string.h>

static unsigned uop_slot_ticks(const CoreTiming *core)
{
    return TICKS_PER_CYCLE / core->width;
}

static void uop_set_results(Uop *uop, unsigned first, unsigned second)
{
    uop->results[0] = first ?: OPERAND_UNUSED;
    uop->results[1] = second ?: OPERAND_UNUSED;
}

static Uop uop_access(const Recipe *recipe, AccessKind kind,
                      const CoreTiming *core)
{
    unsigned size = CLAMP(recipe->size[kind], 1, LINE_BYTES);
    unsigned turns = (size + core->port_bytes - 1) / core->port_bytes;
    bool loads = kind == ACCESS_LOAD;
    Uop uop = {
        .kind = loads ? UOP_LOAD : UOP_STORE,
        .latency = ticks(loads ? core->latency[SOURCE_L1] : 1),
        .last_byte = size - 1,
        .slots = uop_slot_ticks(core),
        .sources = {recipe->address[kind][0], recipe->address[kind][1]},
    };

    /* Each register of a pair is loaded on its own. */
    if (loads && !recipe->operation && recipe->results[1]) {
        turns = MAX(turns, 2);
    }
    uop.busy = ticks(turns) / (loads ? core->load_ports : core->store_ports);
    uop_set_results(&uop, OPERAND_NONE, OPERAND_NONE);
    return uop;
}

static Uop uop_load(const Recipe *recipe, bool alone, const CoreTiming *core)
{
    Uop uop = uop_access(recipe, ACCESS_LOAD, core);

    if (recipe->results[0] >= OPERAND_VECTOR) {
        uop.latency += ticks(core->vector_latency);
    }
    if (alone) {
        /* It may fill only a part of its register. */
        uop.sources[2] = recipe->sources[0];
        uop_set_results(&uop, recipe->results[0], recipe->results[1]);
    } else {
        uop_set_results(&uop, OPERAND_BETWEEN, OPERAND_NONE);
    }
    return uop;
}

static Uop uop_prefetch(const Recipe *recipe, const CoreTiming *core)
{
    Uop uop = uop_access(recipe, ACCESS_LOAD, core);

    uop.kind = UOP_PREFETCH;
    uop.latency = ticks(1);
    uop.for_store = recipe->facts[0] == SIGNAL_PREFETCH_WRITE;
    return uop;
}

static Uop uop_work(Operation operation, const uint8_t *sources,
                    const CoreTiming *core)
{
    const OperationCost *cost = &core->operations[operation];
    unsigned sums = core->operations[OP_ALU].ports;
    bool simple = (!cost->ports || cost->ports == sums) && !cost->divider &&
                  !cost->order && !sources[2];
    Uop uop = {
        .kind = simple ? UOP_SIMPLE : UOP_GENERAL,
        .operation = operation,
        .latency = ticks(cost->latency),
        .slots = cost->slots * uop_slot_ticks(core),
        .busy = cost->ports & ~sums
                    ? 0
                    : ticks(cost->busy) / __builtin_popcount(sums),
    };

    memcpy(uop.sources, sources, sizeof(uop.sources));
    return uop;
}

/* The work shares a slot with the load before it, and feeds the store after. */
static Uop uop_middle(const Recipe *recipe, unsigned accesses,
                      const CoreTiming *core)
{
    Recipe whole = *recipe;
    Uop uop;

    if (accesses & INSN_LOADS) {
        recipe_read(&whole, OPERAND_BETWEEN);
    }
    if (accesses & INSN_STORES) {
        recipe_write(&whole, OPERAND_BETWEEN);
    }
    uop = uop_work(whole.operation ?: OP_NOP, whole.sources, core);
    uop.slots -= accesses & INSN_LOADS ? uop_slot_ticks(core) : 0;
    uop_set_results(&uop, whole.results[0], whole.results[1]);
    return uop;
}

static Uop uop_store(const Recipe *recipe, bool alone, const CoreTiming *core)
{
    Uop uop = uop_access(recipe, ACCESS_STORE, core);

    uop.sources[2] = alone ? recipe->sources[0] : OPERAND_BETWEEN;
    uop.sources[3] = alone ? recipe->sources[1] : OPERAND_NONE;
    if (!recipe->operation) {
        uop_set_results(&uop, recipe->results[0], recipe->results[1]);
    }
    return uop;
}

static Uop uop_step(unsigned operand, const CoreTiming *core)
{
    Uop uop = uop_work(OP_ALU, (uint8_t[RECIPE_SOURCES]){operand}, core);

    uop.slots = 0;
    uop_set_results(&uop, operand, OPERAND_NONE);
    return uop;
}

size_t uops_from_recipe(Uop *uops, const Recipe *recipe, const CoreTiming *core)
{
    unsigned accesses = insn_addresses(recipe->flags);
    bool works = recipe->operation || !accesses;
    size_t count = 0;

    if (accesses && recipe->flags & INSN_PREFETCHES) {
        uops[0] = uop_prefetch(recipe, core);
        return 1;
    }
    if (accesses & INSN_LOADS) {
        uops[count++] =
            uop_load(recipe, !works && accesses == INSN_LOADS, core);
    }
    if (works) {
        uops[count++] = uop_middle(recipe, accesses, core);
    }
    if (accesses & INSN_STORES) {
        uops[count] = uop_store(recipe, count == 0, core);
        count++;
    }
    if (recipe->stepped) {
        uops[count++] = uop_step(recipe->stepped, core);
    }
    return count;
}

/* It takes the slots of a whole cycle. */
Uop uop_of_string(AccessKind kind, const CoreTiming *core)
{
    Uop uop = uop_access(&(Recipe){0}, kind, core);

    uop.slots = TICKS_PER_CYCLE;
    return uop;
}

uint64_t uop_hit_ticks(const Uop *uop, const CoreTiming *core)
{
    uint64_t worst = uop->slots + uop->busy + uop->latency;

    if (uop->kind == UOP_SIMPLE || uop->kind == UOP_GENERAL) {
        const OperationCost *cost = &core->operations[uop->operation];

        return worst + ticks(cost->busy + cost->divider);
    }
    return worst + ticks(core->blocked_latency);
}
