/* Seeded damage to good files: each reader must refuse it or give a table that can be read whole. */
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "../../apps/command/fail.h"
#include "../../apps/command/table.h"
#include "../library/check.h"

static jmp_buf refused;
static void come_back(const char *message) { CHECK(strlen(message) > 10), longjmp(refused, 1); }

static bool accepted(const char *bytes, size_t size) {
    on_failure = come_back;
    if (setjmp(refused)) return false;
    const table t = parse_table((input_file){"file", bytes, size, false},
                                &(table_options){.columns = between(0, 5) ? nullptr : "2,1-2"});
    const size_t item = t.points.type == ATTUNE_FLOAT ? sizeof(float) : sizeof(double);
    CHECK(t.points.rows > 0 && t.points.columns > 0);
    for (size_t i = 0; i < t.points.rows * t.points.columns * item; i++)
        (void)((const volatile char *)t.points.values)[i];
    free(t.source);
    return true;
}

static void damage(const char *good, size_t size) {
    int survivors = 0;
    const int turns = 600;
    for (int turn = 0; turn < turns; turn++) {
        const size_t length = between(0, 7) ? size : (size_t)between(1, (int)size);
        char *bytes = memcpy(zeroed((long long)length, 1), good, length);
        for (int changes = between(0, 3); changes > 0; changes--)
            bytes[between(0, (int)length - 1)] =
                between(0, 3) ? one_of(",;\t \"'\r\n.-e0189#()<>fTi") : (char)between(0, 255);
        trying("%.*s", (int)length, bytes);
        survivors += accepted(bytes, length);
        free(bytes);
    }
    CHECK(survivors > turns / 20 && survivors < turns);
}

TEST(damaged_text_tables) {
    const char *const tables[] = {"A title\n\n\"\",\"x\",\"y\"\r\n\"1\",1.5,-2e3\r\n\"2\",3,4\r\n",
                                  "a;b;\n1,5;2;\n3;4,25;\n", "# x y z\n1 2  3\n#4\n4\t5 6.000000000000000001"};
    for (int i = 0; i < 3; i++) damage(tables[i], strlen(tables[i]));
}

TEST(damaged_npy_files) {
    char *bytes = nullptr;
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    write_npy(memory, "i4", 2, (int64_t[]){3, 2}, (int32_t[]){1, 2, 3, 4, 5, 6});
    fclose(memory);
    damage(bytes, size);
    free(bytes);
}
