/*
 * The image is a hash table of pages.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "trace-truth/format/image.h"

GHashTable *image_new(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
}

static ImagePage *find_page(GHashTable *image, uint64_t address)
{
    uint64_t key = address - address % IMAGE_PAGE_SIZE;

    return g_hash_table_lookup(image, &key);
}

bool image_get(GHashTable *image, uint64_t address, uint32_t *opcode)
{
    const ImagePage *page = find_page(image, address);
    unsigned index = address % IMAGE_PAGE_SIZE / 4;

    if (!page || !page->known[index]) {
        return false;
    }
    *opcode = GUINT32_FROM_LE(page->words[index]);
    return true;
}

bool image_set(GHashTable *image, uint64_t address, uint32_t opcode)
{
    ImagePage *page = find_page(image, address);
    unsigned index = address % IMAGE_PAGE_SIZE / 4;
    bool is_new;

    if (!page) {
        page = g_new0(ImagePage, 1);
        page->address = address - address % IMAGE_PAGE_SIZE;
        g_hash_table_insert(image, &page->address, page);
    }
    is_new = !page->known[index] || page->words[index] != GUINT32_TO_LE(opcode);
    page->known[index] = true;
    page->words[index] = GUINT32_TO_LE(opcode);
    return is_new;
}
