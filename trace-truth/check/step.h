/*
 * One line of a truth file or of a decoder's listing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TRACE_TRUTH_CHECK_STEP_H
#define TRACE_TRUTH_CHECK_STEP_H

#include <stdbool.h>
#include <stdint.h>

#define STEP_UNKNOWN UINT64_MAX

typedef enum StepKind {
    STEP_RANGE,
    STEP_INSTRUCTION, /* a range of one, whose end may be STEP_UNKNOWN */
    STEP_EXCEPTION,
    STEP_CONTEXT,
    STEP_END,
} StepKind;

enum {
    CONTEXT_EL,
    CONTEXT_ID,
    CONTEXT_VMID,
    CONTEXT_CR3,
    CONTEXT_WIDTH, /* the bytes of an address in x86's mode */
    CONTEXT_FIELDS
};

extern const char *const context_field_names[CONTEXT_FIELDS];

typedef struct Step {
    StepKind kind;
    uint64_t address; /* a range's first, or an exception's return address */
    uint64_t end;     /* of a range: the address after its last instruction */
    uint64_t type;    /* of an exception; may be STEP_UNKNOWN */
    uint64_t context[CONTEXT_FIELDS]; /* each may be STEP_UNKNOWN */
} Step;

/* A step of STEP_CONTEXT that says nothing yet. */
Step step_unknown_context(void);

/* Return false if @line is no step. */
bool step_parse(const char *line, Step *step);

/* The first thing that happens in @step, in words. The caller frees it. */
char *step_describe(const Step *step);

#endif
