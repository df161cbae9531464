#include "small_team.h"

#include "unwind.h"
#include "wait.h"
#include "workers.h"

static thread_local small_team *led;

small_team *attune_led_team(void) { return led; }

static void stop_leading(void *) { led = nullptr; }

static void await_helpers(void *context) {
    small_team *members = context;
    if (members->round % 2) members->round++;
    for (waiting wait = {}; members->busy;) attune_back_off(&wait);
}

void attune_run_small_team(small_team *members, void work(void *loop, int member), void *loop) {
    unwind_guard guard;
    push_guard(&guard, await_helpers, members);
    members->work = work, members->loop = loop, led = nullptr;
    members->round++;
    work(loop, 0);
    pop_guard(&guard, true);
    led = members;
}

static void help(small_team *members, int member) {
    index_t served = 0;
    for (waiting wait = {}; !members->finished; attune_back_off(&wait)) {
        const index_t round = members->round;
        attune_leave_if_abandoned();
        if (round % 2 == 0 || round == served) continue;
        members->busy++;
        if (members->round == round) members->work(members->loop, member);
        members->busy--;
        served = round, wait = (waiting){};
    }
}

void attune_join_small_team(const task *own) {
    small_team *members = own->context;
    const int member = members->arrived++;
    if (member) return help(members, member);
    unwind_guard guard;
    push_guard(&guard, stop_leading, nullptr);
    task work = *own;
    work.context = members->context, led = members;
    members->run(&work);
    members->finished = true;
    pop_guard(&guard, true);
}

static void gather(const task *own) {
    small_team *members = own->context;
    members->size = (int)own->step;
    members->arrived = 0;
    members->finished = false;
}

static void disperse(const task *) {}

void attune_add_team_task(graph *g, small_team *members, int size, task work, uses blocks) {
    if (size <= 1) return attune_add_task(g, work, blocks);
    const span own = blocks.changes;
    const double cost = blocks.cost / size;
    if (!members->run) members->run = work.run, members->context = work.context;
    work.run = attune_join_small_team, work.context = members, blocks.cost = 0;
    attune_add_task(g, (task){.run = gather, .context = members, .step = size}, blocks);
    for (int member = 0; member < size; member++)
        attune_add_task(g, work,
                        (uses){.reads = {own}, .cost = cost, .traffic = blocks.traffic / size, .home = blocks.home});
    attune_add_task(g, (task){.run = disperse}, blocks);
}
