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

size_t image_read(GHashTable *image, uint64_t address, void *data, size_t size)
{
    const ImagePage *page = NULL;

    for (size_t i = 0; i < size; i++) {
        unsigned index = (address + i) % IMAGE_PAGE_SIZE;

        if (!page || index == 0) {
            page = find_page(image, address + i);
        }
        if (!page || !page->known[index]) {
            return i;
        }
        ((uint8_t *)data)[i] = page->bytes[index];
    }
    return size;
}

static ImagePage *need_page(GHashTable *image, uint64_t address)
{
    ImagePage *page = find_page(image, address);

    if (!page) {
        page = g_new0(ImagePage, 1);
        page->address = address - address % IMAGE_PAGE_SIZE;
        g_hash_table_insert(image, &page->address, page);
    }
    return page;
}

bool image_write(GHashTable *image, uint64_t address, const void *data,
                 size_t size)
{
    const uint8_t *bytes = data;
    ImagePage *page = NULL;
    bool is_new = false;

    for (size_t i = 0; i < size; i++) {
        unsigned index = (address + i) % IMAGE_PAGE_SIZE;

        if (!page || index == 0) {
            page = need_page(image, address + i);
        }
        is_new |= !page->known[index] || page->bytes[index] != bytes[i];
        page->known[index] = true;
        page->bytes[index] = bytes[i];
    }
    return is_new;
}

bool image_get(GHashTable *image, uint64_t address, uint32_t *opcode)
{
    uint32_t word = 0;
    size_t known = image_read(image, address, &word, sizeof(word));

    *opcode = GUINT32_FROM_LE(word);
    return known == sizeof(word);
}

bool image_set(GHashTable *image, uint64_t address, uint32_t opcode)
{
    opcode = GUINT32_TO_LE(opcode);
    return image_write(image, address, &opcode, sizeof(opcode));
}
