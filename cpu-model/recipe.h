/*
 * What a target's decoder says of one instruction, in terms that hold for any
 * instruction set and any core.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_RECIPE_H
#define CPU_MODEL_RECIPE_H

#include <stddef.h>

#include "cpu-model/signals.h"

/* The classes of work, apart from loading and storing. A core prices each. */
typedef enum Operation {
    OP_NONE, /* the instruction only loads or stores */
    OP_NOP,  /* or zeroes a register */
    OP_ALU,
    OP_SCALED_ADD,
    OP_SHIFT,
    OP_VARIABLE_SHIFT,
    OP_SELECT, /* anything that takes a flag as an operand */
    OP_BITS,   /* counts, deposits, checksums */
    OP_MULTIPLY,
    OP_MULTIPLY_64,
    OP_MULTIPLY_HIGH,
    OP_DIVIDE,
    OP_DIVIDE_64,
    OP_BRANCH,

    OP_VECTOR_MOVE,
    OP_VECTOR, /* sums and logic */
    OP_VECTOR_COMPARE,
    OP_VECTOR_SHIFT,
    OP_SHUFFLE,
    OP_PERMUTE, /* across lanes */
    OP_REDUCE,
    OP_VECTOR_MULTIPLY,
    OP_VECTOR_MULTIPLY_SLOW,
    OP_TO_VECTOR,
    OP_FROM_VECTOR,
    OP_CIPHER,
    OP_HASH,

    OP_FP_ADD,
    OP_FP_MULTIPLY,
    OP_FP_FUSED,
    OP_FP_COMPARE, /* into the flags */
    OP_FP_CONVERT,
    OP_FP_ROUND,
    OP_FP_FROM_INTEGER,
    OP_FP_TO_INTEGER,
    /* Add OP_DOUBLE and OP_WIDE to these two, as they apply. */
    OP_FP_DIVIDE,
    OP_FP_ROOT = OP_FP_DIVIDE + 4,

    OP_COMPLEX = OP_FP_ROOT + 4, /* gathers, string comparisons */
    OP_STRING,                   /* starting one that repeats */
    OP_ATOMIC,
    OP_FENCE,
    OP_BARRIER,
    OP_SERIALIZE,
    OP_MICROCODE,
    OP_PAUSE,
    OPERATIONS
} Operation;

enum {
    OP_DOUBLE = 1,
    OP_WIDE = 2, /* on the core's widest vectors */
};

/* What an instruction can wait for. Each target numbers its own from these. */
enum {
    OPERAND_NONE,
    OPERAND_UNUSED,  /* where a result goes that nothing reads */
    OPERAND_BETWEEN, /* from an instruction's load, and to its store */
    OPERAND_FLAGS,
    OPERAND_GENERAL,
    OPERAND_VECTOR = OPERAND_GENERAL + 32,
    OPERANDS = OPERAND_VECTOR + 32
};

typedef enum AccessKind {
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_FETCH,
    ACCESS_PREFETCH,
} AccessKind;

enum {
    INSN_LOADS = 1 << ACCESS_LOAD,
    INSN_STORES = 1 << ACCESS_STORE,
    INSN_LOCKED = 1 << 2,
    /* A string operation, whose accesses come by retire_repeat_access(). */
    INSN_REPEATS = 1 << 3,
    /* Its address goes where a load's would. It need not count as one. */
    INSN_PREFETCHES = 1 << 4,
    /* A comparison that leads, and a branch that follows, share one slot. */
    INSN_LEADS = 1 << 5,
    INSN_FOLLOWS = 1 << 6,
};

/* What only a sample of the instruction tells. */
enum {
    FORM_VECTOR = 1 << 0,   /* a load or store of a vector register */
    FORM_SCALABLE = 1 << 1, /* of SVE, as the next three are */
    FORM_PREDICATED = 1 << 2,
    FORM_SCATTERED = 1 << 3,
    FORM_FLOAT = 1 << 4,
    FORM_CONDITIONAL = 1 << 5, /* it selects or compares by the flags */
    FORM_RAISES = 1 << 6,      /* it calls by an exception */
};

/* The largest type that a vector or floating-point instruction works on. */
typedef enum Element {
    ELEMENT_NONE,
    ELEMENT_INT8, /* and the next three sizes */
    ELEMENT_HALF = ELEMENT_INT8 + 4,
    ELEMENT_SINGLE,
    ELEMENT_DOUBLE,
} Element;

/* Eight halves, each multiplied and added. */
#define RECIPE_MAX_FLOPS 16

#define RECIPE_SOURCES 4
#define RECIPE_RESULTS 2
#define RECIPE_FACTS 2

typedef struct Recipe {
    uint8_t length;
    uint8_t flags;
    uint8_t form;
    uint8_t element;
    uint8_t flops; /* for a scalable vector, in each 128 bits */
    uint8_t operation;
    uint8_t sources[RECIPE_SOURCES];
    uint8_t results[RECIPE_RESULTS];
    uint8_t facts[RECIPE_FACTS]; /* signals of BANK_FACTS, or 0 */

    /* By AccessKind. The model sees one load and one store. */
    uint8_t address[2][2]; /* the operands that it is made of */
    uint8_t size[2];       /* in bytes */
    uint8_t alignment;     /* that an aligned access has; 0 for any */
    uint8_t stepped;       /* an address's operand that is written back */
} Recipe;

/* Put @value in the first free one of @count places, if it is in none. */
static inline void recipe_put(uint8_t *places, size_t count, unsigned value)
{
    for (size_t i = 0; i < count && places[i] != value; i++) {
        if (!places[i]) {
            places[i] = value;
            return;
        }
    }
}

static inline void recipe_read(Recipe *recipe, unsigned operand)
{
    recipe_put(recipe->sources, RECIPE_SOURCES, operand);
}

static inline void recipe_write(Recipe *recipe, unsigned operand)
{
    recipe_put(recipe->results, RECIPE_RESULTS, operand);
}

static inline void recipe_note(Recipe *recipe, Signal fact)
{
    recipe_put(recipe->facts, RECIPE_FACTS, fact);
}

static inline void recipe_address(Recipe *recipe, unsigned base, unsigned index)
{
    for (AccessKind kind = ACCESS_LOAD; kind <= ACCESS_STORE; kind++) {
        recipe->address[kind][0] = base;
        recipe->address[kind][1] = index;
    }
}

/* Bits 1 << AccessKind, for the addresses that generated code must keep. */
static inline unsigned insn_addresses(unsigned flags)
{
    return flags & INSN_REPEATS      ? 0
           : flags & INSN_PREFETCHES ? INSN_LOADS
                                     : flags & (INSN_LOADS | INSN_STORES);
}

#endif
