#include "engine/session/shards.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/join/group.h"

namespace batchscope::session {
namespace {

using join::Group;
using join::Member;

Member memberOf(const Context& context, const Session& session, const Dump& dump,
                std::optional<int64_t> rank) {
  DumpSource source = session.batchesOf(dump, context.progress);
  const intake::Batch& batch = source.peek(context);
  return aboutFile(dump.source, [&] {
    return Member{dump.source, rank, join::readSigns(context, batch),
                  join::digestsOf(context, batch)};
  });
}

/// Returns the rank in each name, or else the one number that it has. It returns none unless they
/// are all different.
std::vector<int64_t> ranksInNames(const std::vector<Dump>& shards) {
  SharedFolder folder;
  for (const Dump& shard : shards) {
    folder.add(shard.source);
  }
  const auto nameOf = [&](const Dump& shard) {
    return std::string_view(shard.source).substr(folder.length());
  };
  join::RunRanks named;
  for (const Dump& shard : shards) {
    named.add(rankInName(nameOf(shard)));
  }
  std::vector<int64_t> ranks;
  for (const Dump& shard : shards) {
    const std::optional<int64_t> rank = named.numberOf(rankInName(nameOf(shard)));
    ranks.push_back(rank ? *rank : placeInName(nameOf(shard)).step.value_or(-1));
  }
  const std::set<int64_t> distinct(ranks.begin(), ranks.end());
  return distinct.size() == ranks.size() && !distinct.contains(-1) ? ranks : std::vector<int64_t>();
}

/// Returns the shards as a micro-batch that is meant to be one group.
join::MicroBatch asOneGroup(const Context& context, const Session& session,
                            const std::vector<Dump>& shards, const std::vector<int64_t>& ranks) {
  std::vector<Member> members;
  int64_t count = std::ssize(shards);
  for (size_t index = 0; index < shards.size(); ++index) {
    members.push_back(memberOf(context, session, shards[index], std::nullopt));
    const join::Signs& signs = members.back().signs;
    count = std::max(count, signs.statedCount().value_or(signs.count));
  }
  for (size_t index = 0; index < ranks.size(); ++index) {
    // The ranks of a complete group need not be neighbours, and only their order counts.
    const auto isEarlier = [&](int64_t rank) { return rank < ranks[index]; };
    members[index].rank =
        count == std::ssize(shards) ? std::ranges::count_if(ranks, isEarlier) : ranks[index];
  }
  join::MicroBatch batch(std::move(members), {});
  batch.tp = 1;
  batch.pp = 1;
  batch.isOneGroup = true;
  if (!batch.cp && std::ranges::any_of(batch.members, [](const Member& member) {
        return member.signs.isSurelyCut;
      })) {
    batch.cp = count;
  }
  return batch;
}

/// Says why the members are not exactly one group, or returns an empty text if they are.
std::string obstacleToJoining(const join::MicroBatch& batch, const std::vector<Group>& groups) {
  const auto faulty = std::ranges::find_if(
      groups, [](const Group& group) { return group.fault > Group::Fault::UnknownCut; });
  if (faulty != groups.end()) {
    return groups.size() > 1 && faulty->fault != Group::Fault::Disagree
               ? "they are not all shards of one batch, and " + faulty->problem
               : faulty->problem;
  }
  if (groups.empty()) {
    return batch.cp > 1 && batch.hasRanks()
               ? "they are whole batches, or were cut in a way that is not known here"
               : "neither offsets nor positions show them to be shards. If they are, give --cp, "
                 "and name each file by its rank, as in rank_0.pt";
  }
  const Group& group = groups.front();
  for (const std::vector<size_t>& holders : group.holders) {
    if (holders.size() > 1) {
      return fmt::format("{} hold the same shard", batch.nameOf(holders));
    }
  }
  return group.count() == std::ssize(batch.members)
             ? ""
             : fmt::format("{} make a whole batch, and the others are no part of it",
                           batch.nameOf(group.members()));
}

/// Returns the paths that differ from `path` only in their rank, and exist. Those just after it
/// come first.
std::vector<std::string> siblingsOf(const std::string& path) {
  constexpr int64_t reach = 128;
  RankName rank = rankInName(path);
  std::optional<int64_t>& varied = rank.global ? rank.global : rank.along[RankName::Context];
  const std::optional<int64_t> own = varied;
  std::vector<std::string> siblings;
  for (int64_t step = 1; own && step <= 2 * reach; ++step) {
    varied = step <= reach ? *own + step : *own + reach - step;
    const std::string sibling = withRank(path, rank);
    if (std::error_code ignored; varied >= 0 && std::filesystem::exists(sibling, ignored)) {
      siblings.push_back(sibling);
    }
  }
  return siblings;
}

/// A dump, and the dumps of the other ranks beside it.
class Neighbourhood {
 public:
  Neighbourhood(const Context& context, const Session& session, const Dump& own)
      : context_(context), session_(session) {
    add(own);
    const Member first = members_.front();
    bool isCut = first.signs.mayBeShard();
    if (!isCut && !first.signs.mayBeFirstSlice()) {
      return;
    }
    for (const std::string& path : siblingsOf(own.source)) {
      ranks_.add(rankInName(path));
      try {
        add(readDump(path, session.settings(), context.progress));
      } catch (const Error&) {
        continue;
      }
      isCut = isCut || members_.back().signs.mayBeShard();
      if (!isCut && !members_.back().holdsSameAs(first)) {
        return;
      }
    }
  }

  std::optional<Dump> whole() {
    for (Member& member : members_) {
      member.rank = ranks_.numberOf(rankInName(member.file));
    }
    const std::string own = members_.front().file;
    const join::MicroBatch batch(members_, ranks_);
    const auto isOwn = [&](size_t member) { return batch.members[member].file == own; };
    for (const Group& group : findGroups(batch)) {
      const auto held = std::ranges::find_if(
          group.holders, [&](const auto& holders) { return std::ranges::any_of(holders, isOwn); });
      if (held == group.holders.end() || group.fault != Group::Fault::None) {
        continue;
      }
      std::vector<join::ShardDump> shards;
      for (const std::vector<size_t>& holders : group.holders) {
        const auto chosen = std::ranges::find_if(holders, isOwn);
        const Member& member = batch.members[chosen != holders.end() ? *chosen : holders.front()];
        shards.push_back({&dumps_.at(member.file), member.rank.value_or(0)});
      }
      return asOpenedAt(joinInOrder(context_, session_, shards, group.cut),
                        held - group.holders.begin(), dumps_.at(own));
    }
    return std::nullopt;
  }

 private:
  void add(const Dump& dump) {
    members_.push_back(memberOf(context_, session_, dump, std::nullopt));
    dumps_.emplace(dump.source, dump);
    ranks_.add(rankInName(dump.source));
  }

  const Context& context_;
  const Session& session_;
  std::vector<Member> members_;
  std::map<std::string, Dump> dumps_;
  join::RunRanks ranks_;
};

}  // namespace

Dump joinInOrder(const Context& context, const Session& session,
                 const std::vector<join::ShardDump>& shards, Cut cut) {
  const DumpSource source = session.batchesOf(*shards.front().dump, context.progress);
  std::vector<join::FirstBatch> batches;
  for (size_t index = 0; index < source.names().size(); ++index) {
    intake::Batch batch = source.at(context, index);
    join::Signs signs = join::readSigns(context, batch);
    batches.push_back({std::move(batch), std::move(signs)});
  }
  return joinDumps(context, shards, batches, cut);
}

Dump joinShards(const Context& context, const Session& session, const std::vector<Dump>& shards) {
  const std::vector<int64_t> ranks = ranksInNames(shards);
  const join::MicroBatch batch = asOneGroup(context, session, shards, ranks);
  const std::vector<Group> groups = findGroups(batch);
  try {
    if (const std::string obstacle = obstacleToJoining(batch, groups); !obstacle.empty()) {
      throw Error(obstacle);
    }
    std::vector<join::ShardDump> ordered;
    for (const std::vector<size_t>& holders : groups.front().holders) {
      const auto shard =
          std::ranges::find(shards, batch.members[holders.front()].file, &Dump::source);
      ordered.push_back(
          {&*shard, ranks.empty() ? std::ssize(ordered) : ranks[shard - shards.begin()]});
    }
    Dump whole = joinInOrder(context, session, ordered, groups.front().cut);
    if (groups.front().fault == Group::Fault::UnknownCut) {
      whole.notes.push_back(
          fmt::format("Nothing shows for sure how the shards were cut, and it was taken to be {}. "
                      "If that is wrong, give --cut.",
                      descriptionOf(groups.front().cut)));
    }
    return whole;
  } catch (const Error& error) {
    if (error.namesFile()) {
      throw;
    }
    fail("These files cannot be joined: {}.", error.what());
  }
}

Dump wholeAround(const Context& context, const Session& session, Dump dump) {
  try {
    std::optional<Dump> whole = rankInName(dump.source).isKnown()
                                    ? Neighbourhood(context, session, dump).whole()
                                    : std::nullopt;
    return whole ? std::move(*whole) : std::move(dump);
  } catch (const Error& error) {
    // What is wrong with the dump itself is said when it is checked.
    if (!error.namesFile()) {
      dump.notes.push_back(fmt::format("It is a shard that cannot be joined: {}.", error.what()));
    }
    return dump;
  }
}

Dump asOpenedAt(Dump whole, int64_t index, Dump shard) {
  auto joining = std::make_shared<Joining>(*whole.joining);
  for (auto& [name, split] : joining->splits) {
    split.chosenRank = index;
  }
  whole.joining = std::move(joining);
  whole.source = shard.source;
  whole.openedShard = std::make_shared<const Dump>(std::move(shard));
  return whole;
}

}  // namespace batchscope::session
