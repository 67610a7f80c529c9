/*
 * A board: a machine, its CPUs, and devices with their properties.
 * docs/boards.md describes the file.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOARD_BOARD_H
#define LAUNCHER_BOARD_BOARD_H

#include <glib.h>
#include <stdbool.h>

#include "launcher/board/arch.h"

#define MAX_CPUS 16

typedef struct Board {
    char *name;
    const Arch *arch;
    GStrv drivers;
    GKeyFile *keys;
} Board;

/* The keys of the [board] group. */
extern const char *const board_keys[];

/* The names of the boards that come with perfboard, in order. */
GStrv board_names(void);

/* Load a board by name or from a file, and check all of it. */
Board *board_load(const char *name_or_path);

Board *board_copy(const Board *board);

/* Override a key of the board, or of each device that has it. */
void board_set(Board *board, const char *key, const char *value);

/* Apply KEY=VALUE settings, which may be NULL. */
void board_apply(Board *board, char *const *settings);

/* A key of the [board] group, or its default. */
char *board_value(const Board *board, const char *key);

unsigned board_cpus(const Board *board);
unsigned board_memory_mib(const Board *board);

bool board_has(const Board *board, const char *driver);

/* Whether any of the board's devices has this property. */
bool board_knows(const Board *board, const char *key);

/* The value that the board gives a device's property, or NULL. */
char *board_property(const Board *board, const char *driver, const char *key);

/* The properties that the board gives a device. */
GStrv board_property_keys(const Board *board, const char *driver);

#endif
