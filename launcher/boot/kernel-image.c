/*
 * Recognising and unpacking kernel images.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/boot/kernel-image.h"

#include <elf.h>

#include "launcher/cli/message.h"
#include "launcher/boot/unpack.h"

/* Offsets in the boot headers, from Linux's Documentation/arch. */
enum {
    BZIMAGE_MAGIC = 0x202,
    ARM64_MAGIC = 0x38,
    ZBOOT_MAGIC = 4,
    ZBOOT_PAYLOAD = 8,
};

static bool has_magic(GBytes *bytes, size_t offset, const char *magic)
{
    const char *found = g_bytes_get_region(bytes, 1, offset, strlen(magic));

    return found && memcmp(found, magic, strlen(magic)) == 0;
}

/* An EFI zboot image wraps a compressed Image in a loader that needs EFI. */
static GBytes *zboot_payload(GBytes *file)
{
    const uint32_t *span =
        g_bytes_get_region(file, sizeof(*span), ZBOOT_PAYLOAD, 2);

    if (has_magic(file, ZBOOT_MAGIC, "zimg") && span &&
        g_bytes_get_region(file, 1, span[0], span[1])) {
        return g_bytes_new_from_bytes(file, span[0], span[1]);
    }
    return g_bytes_ref(file);
}

static const Arch *arch_of(GBytes *image)
{
    const Elf64_Ehdr *elf = g_bytes_get_region(image, sizeof(*elf), 0, 1);

    if (has_magic(image, BZIMAGE_MAGIC, "HdrS") ||
        (elf && has_magic(image, 0, ELFMAG) && elf->e_machine == EM_X86_64 &&
         elf->e_type == ET_EXEC)) {
        return &arch_x86_64;
    }
    return has_magic(image, ARM64_MAGIC, "ARM\x64") ? &arch_aarch64 : NULL;
}

const Arch *kernel_image_open(const char *path, int *unpacked)
{
    g_autoptr(GBytes) file = file_map("kernel", path);
    g_autoptr(GBytes) payload = zboot_payload(file);
    g_autoptr(GBytes) image = unpack(payload, path);
    const Arch *found = arch_of(image);

    if (!found) {
        fatal("%s is not a kernel: give a bzImage, Image, Image.gz or build "
              "folder",
              path);
    }
    if (unpacked && image != file) {
        *unpacked = file_in_memory(image);
    }
    return found;
}
