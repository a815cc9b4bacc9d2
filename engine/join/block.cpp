#include "engine/join/block.h"

#include <algorithm>

#include <fmt/core.h>

namespace batchscope::join {
namespace {

bool isFiller(const Edges& edges) {
  return edges.start.id && edges.start.id == edges.afterMiddle.id && edges.start.id == edges.end.id;
}

}  // namespace

Block::Block(const MicroBatch& batch, const std::vector<size_t>& members, const Layout& layout)
    : batch_(&batch),
      copies_(layout.copies),
      group_{.holders = std::vector<std::vector<size_t>>(layout.count)} {
  for (size_t index = 0; index < members.size(); ++index) {
    const Member& member = batch.members[members[index]];
    const int64_t rank = member.rank.value_or(static_cast<int64_t>(index));
    std::vector<size_t>& holders = group_.holders[rank / layout.stride % layout.count];
    // A tensor-parallel rank that holds something else is judged by itself.
    if (holders.empty() || batch.members[holders.front()].holdsSameAs(member)) {
      holders.push_back(members[index]);
    }
  }
}

bool Block::hasOneShape() const {
  const std::vector<size_t> members = group_.members();
  const Signs& first = batch_->members[members.front()].signs;
  return std::ranges::all_of(members, [&](size_t member) {
    const Signs& signs = batch_->members[member].signs;
    return signs.rows == first.rows && signs.width == first.width;
  });
}

Fit Block::fit() const {
  return bestFitOf(lineup(), batch_->habit ? std::optional(batch_->habit->cut) : std::nullopt);
}

bool Block::holdsOneBatch() const {
  const std::vector<size_t> members = group_.members();
  const Member& first = batch_->members[members.front()];
  return std::ssize(members) > copies_ && !first.signs.jumpsAtMiddle && !batch_->habit &&
         std::ranges::all_of(
             members, [&](size_t member) { return batch_->members[member].holdsSameAs(first); });
}

bool Block::mayBeCutUnseen() const {
  const Lineup shards = lineup();
  if (!hasOneShape() || std::ranges::count(shards, nullptr) > 0) {
    return false;
  }
  // A whole row has some text, but a slice of it may be all padding.
  const auto holdsFiller = [](const Signs* shard) {
    return std::ranges::any_of(shard->edges, isFiller);
  };
  const Seams seams = fit().seams;
  if (seams.positionsFit > 0 || std::ranges::any_of(shards, holdsFiller)) {
    return true;
  }
  const size_t seamCount = shards.front()->edges.size() * (shards.size() - 1);
  if (shards.front()->edges.front().start.position) {
    return batch_->isOneGroup ||
           (seamCount < 3 && std::ranges::any_of(shards, &Signs::restartsInRows));
  }
  const auto opensAsFirst = [&shards](const Signs* shard) {
    return std::ranges::all_of(shard->edges, [&shards](const Edges& edges) {
      return edges.start.id && edges.start.id == shards.front()->edges.front().start.id;
    });
  };
  return seams.labelsFit > 0 ||
         (seams.labelsClash < 2 && (seamCount < 2 || !std::ranges::all_of(shards, opensAsFirst)));
}

Group Block::group() {
  using Fault = Group::Fault;
  if (!hasOneShape()) {
    return faulty(Fault::Disagree, "their shapes differ");
  }
  moveRepeatsToTheirOriginals();
  group_.cut = fit().cut;
  group_.judgeHolders(*batch_, copies_);
  if (group_.fault != Fault::None) {
    return group_;
  }
  if (!batch_->hasRanks() && !reorder()) {
    return faulty(Fault::Disagree,
                  "their positions show no one order, and their names hold no ranks");
  }
  if (fit().seams.positionsClash > 0 && (batch_->namesAxes || !reorder())) {
    return faulty(Fault::Disagree, "the positions of one do not go on where those of another end");
  }
  const Fit found = fit();
  group_.cut = found.cut;
  if (found.seams.labelsClash > 1 && 2 * found.seams.labelsClash >= found.seams.labelsFit) {
    return faulty(Fault::Disagree,
                  "where they meet, the label of one is not the next token of the other");
  }
  return found.isShown ? group_ : faulty(Fault::UnknownCut, "nothing shows how it was cut");
}

Lineup Block::lineup() const {
  Lineup shards;
  for (const std::vector<size_t>& holders : group_.holders) {
    shards.push_back(holders.empty() ? nullptr : &batch_->members[holders.front()].signs);
  }
  return shards;
}

/// Counts a member that repeats an earlier shard as a holder of that shard, and leaves its own
/// place empty. Slices that are all padding are rightly alike, so they stay where they are.
void Block::moveRepeatsToTheirOriginals() {
  for (auto later = group_.holders.begin(); later != group_.holders.end(); ++later) {
    if (later->empty()) {
      continue;
    }
    const Member& repeat = batch_->members[later->front()];
    const auto original = std::find_if(group_.holders.begin(), later, [&](const auto& holders) {
      return !holders.empty() && batch_->members[holders.front()].holdsSameAs(repeat);
    });
    if (original != later && repeat.digests.ids &&
        !std::ranges::all_of(repeat.signs.edges, isFiller)) {
      std::ranges::copy(std::exchange(*later, {}), std::back_inserter(*original));
    }
  }
}

/// Puts the shards in the order of their seams, and returns whether those show one.
bool Block::reorder() {
  const std::optional<std::vector<size_t>> order = orderBySeams(lineup());
  if (order) {
    const std::vector<std::vector<size_t>> unordered = std::exchange(group_.holders, {});
    for (const size_t shard : *order) {
      group_.holders.push_back(unordered[shard]);
    }
  }
  return order.has_value();
}

Group Block::faulty(Group::Fault fault, std::string_view how) {
  group_.fault = fault;
  group_.problem = fmt::format("{} should hold the shards of one batch, but {}",
                               batch_->nameOf(group_.members()), how);
  return group_;
}

}  // namespace batchscope::join
