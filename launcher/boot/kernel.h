/*
 * The guest's kernel: one of ours, which guest-kernel/kernels.ini lists, or
 * the user's.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOOT_KERNEL_H
#define LAUNCHER_BOOT_KERNEL_H

#include <glib.h>
#include <stdbool.h>

#include "launcher/board/arch.h"

#define DEFAULT_KERNEL "patched"

typedef struct Kernel {
    char *name; /* NULL for the user's own */
    char *image;
    int unpacked;  /* a descriptor to boot in place of the image, or -1 */
    char *vmlinux; /* NULL if it is not at hand */
} Kernel;

GStrv kernel_names(void);

/* The changes and fixes that the kernel of this name does not have. */
GStrv kernel_lacks(const char *name);

/* Whether any of our kernels lacks this change or fix. */
bool kernel_may_lack(const char *change);

/* Whether it exists only to show a test failing. */
bool kernel_is_control(const char *name);

/*
 * Find a kernel, building it if need be, and check that it is for @arch.
 * @bisect has a source tree built even if it holds an image. A failed build
 * exits with STATUS_FAILED, which a bisection takes for a skip.
 */
Kernel *kernel_find(const char *name_or_path, const Arch *arch, bool bisect);

/* The fixes that are perf's, and not Linux's. */
GStrv kernel_perf_fixes(void);

/*
 * The image of the perf that goes with the kernel of this name, which is built
 * if need be. NULL gives the default.
 */
char *kernel_perf(const char *kernel, const Arch *arch);

/* The architecture of a kernel that the user has built; otherwise NULL. */
const Arch *kernel_arch(const char *name_or_path);

/* Build the user's source tree, with any fragments. Returns a build folder. */
char *kernel_build_tree(const char *tree, const Arch *arch,
                        char *const *configs);

/* Fail unless @tree is a Linux source tree. */
void kernel_check_tree(const char *tree);

#endif
