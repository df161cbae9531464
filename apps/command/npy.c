#include "npy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"

#define MAGIC "\x93NUMPY"
#define OWN_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')
constexpr int LONGEST_HEADER = 10000;

bool is_npy(input_file in) { return in.size >= 6 && memcmp(in.bytes, MAGIC, 6) == 0; }

static const char *after_key(input_file in, const char *header, const char *key) {
    const char *at = strstr(header, key);
    if (!at) fail("%s is damaged: its header has no %s", in.name, key);
    return at + strlen(key) + strspn(at + strlen(key), "'\": ");
}

static void parse_type(input_file in, const char *type, npy_array *array) {
    char *end = nullptr;
    const bool simple = type[0] && strchr("<>|=", type[0]) && type[1] && strchr("fiub", type[1]);
    const long bytes = simple ? strtol(type + 2, &end, 10) : 0;
    if (!simple || (bytes != 1 && bytes != 2 && bytes != 4 && bytes != 8) || (type[1] == 'f' && bytes == 1) || !*end ||
        !strchr("'\"", *end))
        fail("%s holds values of type %.*s; save floats or integers of up to 64 bits", in.name,
             (int)strcspn(type, "'\","), type);
    array->kind = type[1], array->item_bytes = (int)bytes,
    array->swapped = strchr("<>", type[0]) && type[0] != OWN_ORDER;
}

npy_array parse_npy(input_file in) {
    const unsigned char *bytes = (const unsigned char *)in.bytes;
    if (in.size < 12 || !is_npy(in) || bytes[6] < 1 || bytes[6] > 3)
        fail("%s is not a .npy file of version 1 to 3, or is cut short", in.name);
    const size_t start = bytes[6] == 1 ? 10 : 12;
    const size_t length =
        bytes[8] | bytes[9] << 8 | (start == 12 ? (size_t)bytes[10] << 16 | (size_t)bytes[11] << 24 : 0);
    if (length > LONGEST_HEADER || start + length > in.size)
        fail("%s is damaged: its header claims to be %zu bytes long", in.name, length);
    char header[LONGEST_HEADER + 1];
    memcpy(header, in.bytes + start, length), header[length] = '\0';

    npy_array array = {.data = in.bytes + start + length,
                       .fortran_order = *after_key(in, header, "fortran_order") == 'T'};
    parse_type(in, after_key(in, header, "descr"), &array);
    char *at = (char *)after_key(in, header, "shape");
    double claimed = array.item_bytes;
    for (at += *at == '('; *(at += strspn(at, ", L")) >= '0' && *at <= '9';
         claimed *= (double)array.shape[array.axes++]) {
        if (array.axes == MOST_AXES) fail("%s has more than %d dimensions; reshape it first", in.name, MOST_AXES);
        array.shape[array.axes] = strtoll(at, &at, 10);
    }
    if (*at != ')') fail("%s is damaged: its shape cannot be read", in.name);
    const size_t held = in.size - start - length;
    if (claimed != (double)held)
        fail("%s is damaged: its header claims %.0f bytes of data, and it holds %zu", in.name, claimed, held);
    if (held == 0) fail("%s is an empty array", in.name);
    return array;
}

static double from_half(unsigned bits) {
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                                       : ldexp(fraction + (exponent ? 1024 : 0), (exponent ? exponent : 1) - 25);
    return bits >> 15 ? -size : size;
}

double npy_value(const npy_array *array, int64_t place) {
    const int size = array->item_bytes, unused = 64 - 8 * size;
    const unsigned char *item = (const unsigned char *)array->data + place * size;
    const bool little = (OWN_ORDER == '<') != array->swapped;
    union {
        uint64_t whole;
        double twice;
    } bits = {0};
    if (size == 8 && !array->swapped) memcpy(&bits, item, sizeof bits);
    else
        for (int i = 0; i < size; i++) bits.whole = bits.whole << 8 | item[little ? size - 1 - i : i];
    if (array->kind == 'i') return (double)((int64_t)(bits.whole << unused) >> unused);
    if (array->kind != 'f') return (double)bits.whole;
    const union {
        uint32_t whole;
        float single;
    } narrow = {(uint32_t)bits.whole};
    return size == 8 ? bits.twice : size == 4 ? narrow.single : from_half(narrow.whole);
}

bool is_plain(const npy_array *array) {
    return array->kind == 'f' && array->item_bytes >= 4 && !array->swapped &&
           (!array->fortran_order || array->axes < 2) && (uintptr_t)array->data % array->item_bytes == 0;
}

void write_npy(FILE *out, const char *type, int axes, const int64_t *shape, const void *data) {
    constexpr int HEADER = 128 - 10;
    char dimensions[80] = "", dictionary[160];
    size_t bytes = type[1] - '0';
    for (int axis = 0; axis < axes; bytes *= shape[axis++])
        sprintf(strchr(dimensions, '\0'), "%lld, ", (long long)shape[axis]);
    snprintf(dictionary, sizeof dictionary, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s), }", OWN_ORDER,
             type, dimensions);
    fprintf(out, MAGIC "%c%c%c%c%-*s\n", 1, 0, HEADER, 0, HEADER - 1, dictionary);
    fwrite(data, 1, bytes, out);
}
