/*
 * A 128 KiB firmware image that copies itself to 1 MiB.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
OUTPUT_FORMAT(binary)

SECTIONS
{
    . = 0x100000;
    .text : { *(.text .text.*) *(.rodata .rodata.*) }
    .patched ALIGN(4096) : { *(.patched) }
    .data ALIGN(4096) : {
        *(.data .data.*)
        . = ALIGN(8);
        constructors = .;
        *(.init_array)
        constructors_end = .;
    }
    .reset 0x11ff00 : { *(.reset) }
    .bss (NOLOAD) : { *(.bss .bss.*) }
    /DISCARD/ : { *(.catalogue .eh_frame .note.* .comment) }
}
