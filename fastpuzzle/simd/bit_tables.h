/* For each byte, how many bits it has set, their positions in three widths, and the byte shuffle
 * that moves those of eight 16-bit lanes to the front. */
#pragma once
#include <stdint.h>

static uint8_t bit_counts[256];
static uint8_t set_bits_8[256][8];
static _Alignas(16) uint16_t set_bits_16[256][8];
static _Alignas(16) uint16_t marked_lanes[256][8];
static _Alignas(32) uint32_t set_bits_32[256][8];

static void fill_bit_tables(void) {
    for (int byte = 0; byte < 256; byte++) {
        uint8_t found = 0;
        for (uint8_t bit = 0; bit < 8; bit++) {
            set_bits_32[byte][found] = set_bits_16[byte][found] = set_bits_8[byte][found] = bit;
            marked_lanes[byte][found] = (uint16_t)(0x0202 * bit + 0x0100);
            found += (byte >> bit) & 1;
        }
        bit_counts[byte] = found;
    }
}
