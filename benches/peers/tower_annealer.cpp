// The least health for a tower, by plain simulated annealing over a priority order of its fights and doors.
//
// Input: seconds, attack, defence and the number of nodes; then for each node its kind, three numbers, the colour of the
// key that it drops or -1, and its neighbours after their count. Node 0 is the start.
// Output: the least health that it found, or 0 if it found no way.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <random>
#include <vector>

enum Kind { FLOOR, GOAL, ENEMY, DOOR, KEY, POTION, GAIN };

struct Node {
    int kind, first, second, third, drops;
    std::vector<int> neighbours;
};

struct Game {
    bool is_won = false;
    long need = 1, gained = 0;
    std::vector<int> played;
};

static std::vector<Node> nodes;
static int first_attack, first_defence;

static bool is_choice(const Node& node) { return node.kind == GOAL || node.kind == ENEMY || node.kind == DOOR; }

// Takes all that is free, and then the first thing in the order that is in reach and can be paid for or hurt.
static void play(const std::vector<int>& order, Game& game) {
    static std::vector<char> seen;
    static std::vector<int> rank, stack, frontier;
    seen.assign(nodes.size(), 0);
    rank.resize(nodes.size());
    for (size_t place = 0; place < order.size(); ++place) rank[order[place]] = place;
    frontier.clear();
    game.is_won = false;
    game.need = 1;
    game.gained = 0;
    game.played.clear();
    int attack = first_attack, defence = first_defence, keys[8] = {};
    seen[0] = 1;
    stack.assign(1, 0);
    while (true) {
        while (!stack.empty()) {
            const Node& node = nodes[stack.back()];
            stack.pop_back();
            if (node.kind == KEY) ++keys[node.first];
            if (node.kind == POTION) game.gained += node.first;
            if (node.kind == GAIN) attack += node.first, defence += node.second;
            for (int next : node.neighbours) {
                if (!seen[next]) (is_choice(nodes[next]) ? frontier : stack).push_back(next);
                seen[next] = 1;
            }
        }
        int best = -1;
        for (size_t place = 0; place < frontier.size(); ++place) {
            const Node& node = nodes[frontier[place]];
            if (node.kind == DOOR && keys[node.first] == 0) continue;
            if (node.kind == ENEMY && attack <= node.third) continue;
            if (best < 0 || rank[frontier[place]] < rank[frontier[best]]) best = place;
        }
        if (best < 0) return;
        int chosen = frontier[best];
        frontier[best] = frontier.back();
        frontier.pop_back();
        game.played.push_back(chosen);
        const Node& node = nodes[chosen];
        if (node.kind == GOAL) {
            game.is_won = true;
            return;
        }
        if (node.kind == DOOR) --keys[node.first];
        if (node.kind == ENEMY) {
            game.gained -= (node.first - 1) / (attack - node.third) * std::max(0, node.second - defence);
            game.need = std::max(game.need, 1 - game.gained);
            if (node.drops >= 0) ++keys[node.drops];
        }
        stack.push_back(chosen);
    }
}

static double score(const Game& game) { return game.is_won ? 4.0 * game.need - game.gained : 1e9; }

int main() {
    double seconds;
    size_t count;
    std::cin >> seconds >> first_attack >> first_defence >> count;
    nodes.resize(count);
    std::vector<int> order, changed;
    for (size_t id = 0; id < count; ++id) {
        Node& node = nodes[id];
        size_t neighbours;
        std::cin >> node.kind >> node.first >> node.second >> node.third >> node.drops >> neighbours;
        node.neighbours.resize(neighbours);
        for (int& next : node.neighbours) std::cin >> next;
        if (is_choice(node)) order.push_back(id);
    }
    std::mt19937 random(1);
    std::uniform_real_distribution<double> unit;
    Game game;
    play(order, game);
    double current = score(game), done = 0;
    long best = game.is_won ? game.need : 0;
    for (long move = 0; done < 1; ++move) {
        if (move % 1024 == 0) done = double(std::clock()) / CLOCKS_PER_SEC / seconds;
        changed = order;
        size_t length = 1 + random() % 5, from = random() % (order.size() - length + 1);
        size_t to = random() % (order.size() - length + 1);
        auto at = changed.begin();
        if (to < from) std::rotate(at + to, at + from, at + from + length);
        else std::rotate(at + from, at + from + length, at + to + length);
        play(changed, game);
        if (game.is_won && (best == 0 || game.need < best)) best = game.need;
        if (score(game) - current > -1200 * std::pow(15.0 / 1200, done) * std::log(unit(random))) continue;
        current = score(game);
        order.swap(changed);
        if (game.is_won && random() % 50 == 0) {
            changed = game.played;
            for (int id : order) {
                if (std::find(game.played.begin(), game.played.end(), id) == game.played.end()) changed.push_back(id);
            }
            order.swap(changed);
        }
    }
    std::printf("%ld\n", best);
}
