#include "topology.h"

#ifdef HAVE_HWLOC
#include <hwloc.h>
#include <stdlib.h>

static hwloc_topology_t topology(void) {
    static hwloc_topology_t loaded;
    if (!loaded && (hwloc_topology_init(&loaded) != 0 || hwloc_topology_load(loaded) != 0)) loaded = nullptr;
    return loaded;
}

static hwloc_bitmap_t fastest_cpus(hwloc_topology_t machine) {
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc(), kind = hwloc_bitmap_alloc();
    if (hwloc_get_cpubind(machine, allowed, HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_copy(allowed, hwloc_topology_get_allowed_cpuset(machine));
    for (int k = hwloc_cpukinds_get_nr(machine, 0) - 1; k >= 0; k--) { /* hwloc lists the slowest first */
        int rank = -1;
        hwloc_cpukinds_get_info(machine, k, kind, &rank, nullptr, nullptr, 0);
        if (rank < 0 || !hwloc_bitmap_intersects(kind, allowed)) continue;
        hwloc_bitmap_and(allowed, allowed, kind);
        break;
    }
    hwloc_bitmap_free(kind);
    return allowed;
}

void bind_to_fastest_cores(void) {
    if (!topology()) return;
    hwloc_bitmap_t cpus = fastest_cpus(topology());
    hwloc_set_cpubind(topology(), cpus, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(cpus);
}

static void write_kinds(json *out, hwloc_topology_t machine) {
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    json_list(out, "core_kinds");
    for (int k = 0; k < hwloc_cpukinds_get_nr(machine, 0); k++) {
        int rank = -1;
        char list[256];
        hwloc_cpukinds_get_info(machine, k, cpus, &rank, nullptr, nullptr, 0);
        hwloc_bitmap_list_snprintf(list, sizeof list, cpus);
        json_row(out, nullptr);
        json_text(out, "cpus", list);
        json_integer(out, "cores", hwloc_get_nbobjs_inside_cpuset_by_type(machine, cpus, HWLOC_OBJ_CORE));
        json_integer(out, "speed_rank", rank);
        json_end(out);
    }
    json_end(out);
    hwloc_bitmap_free(cpus);
}

static void write_caches(json *out, hwloc_topology_t machine) {
    hwloc_bitmap_t cpus = fastest_cpus(machine);
    json_list(out, "caches");
    for (hwloc_obj_t above = hwloc_get_pu_obj_by_os_index(machine, hwloc_bitmap_first(cpus)); above;
         above = above->parent) {
        if (!hwloc_obj_type_is_dcache(above->type)) continue;
        json_row(out, nullptr);
        json_integer(out, "level", above->attr->cache.depth);
        json_integer(out, "bytes", (long long)above->attr->cache.size);
        json_integer(out, "line_bytes", above->attr->cache.linesize);
        json_integer(out, "ways", above->attr->cache.associativity);
        json_integer(out, "shared_by", hwloc_get_nbobjs_inside_cpuset_by_type(machine, above->cpuset, HWLOC_OBJ_CORE));
        json_end(out);
    }
    json_end(out);
    hwloc_bitmap_free(cpus);
}

static hwloc_obj_type_t last_cache(hwloc_topology_t machine) {
    const hwloc_obj_type_t kinds[] = {HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_PACKAGE};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (hwloc_get_nbobjs_by_type(machine, kinds[i]) > 0) return kinds[i];
    return HWLOC_OBJ_MACHINE;
}

static void write_groups(json *out, hwloc_topology_t machine) {
    json_list(out, "cache_groups");
    for (hwloc_obj_t group = nullptr; (group = hwloc_get_next_obj_by_type(machine, last_cache(machine), group));) {
        char *cpus = nullptr;
        if (hwloc_bitmap_iszero(group->cpuset) || hwloc_bitmap_list_asprintf(&cpus, group->cpuset) < 0) continue;
        json_row(out, nullptr);
        json_text(out, "cpus", cpus), json_integer(out, "node", hwloc_bitmap_first(group->nodeset));
        json_end(out);
        free(cpus);
    }
    json_end(out);
}

static const char *write_declared(json *out) {
    if (!topology()) return "hwloc could not read the topology";
    json_integer(out, "cores", hwloc_get_nbobjs_by_type(topology(), HWLOC_OBJ_CORE));
    json_integer(out, "hardware_threads", hwloc_get_nbobjs_by_type(topology(), HWLOC_OBJ_PU));
    write_kinds(out, topology());
    write_caches(out, topology());
    write_groups(out, topology());
    return nullptr;
}
#else
void bind_to_fastest_cores(void) {}
static const char *write_declared(json *out) { return (void)out, "hwloc was not found by configure"; }
#endif

void write_topology(json *out, const char *key) {
    json_object(out, key);
    const char *reason = write_declared(out);
    if (reason) json_text(out, "unavailable", reason);
    json_end(out);
}
