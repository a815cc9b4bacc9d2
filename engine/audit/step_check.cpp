#include "engine/audit/step_check.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <tuple>

#include "engine/audit/file_check.h"
#include "engine/audit/report_lines.h"
#include "engine/check/check.h"
#include "engine/core/error.h"
#include "engine/run/rules/across_ranks.h"
#include "engine/session/shards.h"

namespace batchscope::audit {
namespace {

using join::Group;
using session::Session;

/// Files of up to this size together stay open while they wait for their group. Others are read
/// twice.
constexpr uintmax_t mostBytesWaiting = uintmax_t{64} << 20U;

/// Returns whether the parallel sizes say that other ranks must hold the same data as this batch.
bool mustBeShared(const join::Signs& signs) {
  return signs.sizes.integer(options::tp) > 1 || signs.sizes.integer(options::pp) > 1 ||
         (signs.statedCount() > 1 && !signs.isSurelyCut);
}

/// The check of a batch that was joined from one holder of each shard.
struct CheckedWhole {
  CheckReport report;
  std::vector<Finding> findings;
  std::vector<std::string> notes;
};

/// Returns the holder of a shard that goes into the whole of that copy. A shard with fewer copies
/// than others lends its first.
size_t holderInCopy(const std::vector<size_t>& holders, size_t copy) {
  return holders[copy < holders.size() ? copy : 0];
}

/// Messages name ranks, so the findings of two copies are compared by their places.
bool isSameFault(const Finding& one, const Finding& other) {
  const auto keyOf = [](const Finding& each) {
    return std::tie(each.rule, each.severity, each.batch, each.tensor, each.variant, each.row,
                    each.index, each.count);
  };
  return keyOf(one) == keyOf(other);
}

class StepCheck {
 public:
  StepCheck(const std::vector<std::string>& paths, const RunNames& names, const Settings& settings,
            const ForEach& forEach)
      : names_(names), settings_(settings), forEach_(forEach) {
    files_.reserve(paths.size());
    for (const std::string& path : paths) {
      indexOfFile_.emplace(path, files_.size());
      files_.push_back({AuditedFile(path)});
    }
  }

  CheckedStep run() {
    readAll();
    digestLookalikes();
    const std::vector<join::MicroBatch> batches = microBatchesOf(members(), names_);
    std::vector<std::vector<Group>> groups;
    std::ranges::transform(batches, std::back_inserter(groups), join::findGroups);
    checkWholes(batches, groups);
    forEachWhere([](const File& file) { return !file.record; },
                 [](File& file, const Context& context, const Session& session) {
                   file.record = file.source.check(context, session);
                 });

    CheckedStep step{std::vector<CheckedFile>(files_.size())};
    for (size_t index = 0; index < batches.size(); ++index) {
      remarkOnUnjoined(batches[index], groups[index]);
      compareRanks(batches[index], groups[index]);
      step.lacksShards = step.lacksShards || lacksShards(batches[index], groups[index]);
    }
    forEach_(files_.size(), [&](size_t index, const Context&, const Session&) {
      CheckedFile& checked = step.files[index];
      checked.line = lineOf(files_[index].record.value_or(Record()));
      checked.record = std::get<Record>(parseReportLine(checked.line));
    });
    return step;
  }

 private:
  struct File {
    AuditedFile source;
    std::optional<join::Signs> signs;
    std::optional<join::Digests> digests;
    join::DigestsByBatch laterDigests;
    std::optional<Record> record;
  };

  template <class Suits, class Work>
  void forEachWhere(const Suits& suits, const Work& work) {
    std::vector<File*> chosen;
    for (File& file : files_) {
      if (suits(file)) {
        chosen.push_back(&file);
      }
    }
    forEach_(chosen.size(), [&](size_t index, const Context& context, const Session& session) {
      work(*chosen[index], context, session);
    });
  }

  File& fileOf(const join::Member& member) { return files_[indexOfFile_.at(member.file)]; }

  bool mayHaveCopies(const join::Signs& signs) const {
    return signs.sizes.integer(options::tp) > 1 || names_.ranks.sizeAlong(RankName::Tensor) > 1;
  }

  /// Most files are plainly no shards, and are checked as soon as they are read.
  void readAll() {
    const bool namesAxes = names_.ranks.sizeAlong(RankName::Data).has_value();
    std::atomic<uintmax_t> bytesWaiting = 0;
    forEach_(files_.size(), [&](size_t index, const Context& context, const Session& session) {
      File& file = files_[index];
      file.signs = file.source.readSigns(context, session);
      const bool mayBeShard = file.signs && file.signs->mayBeShard();
      const bool mayWait =
          mayBeShard || (file.signs && file.signs->mayBeFirstSlice() && !names_.habits.empty());
      const bool staysOpen = mayWait && bytesWaiting.fetch_add(file.source.stamp().bytes) +
                                                file.source.stamp().bytes <=
                                            mostBytesWaiting;
      if (file.signs && (namesAxes || mustBeShared(*file.signs) || (mayWait && !staysOpen))) {
        file.digests = file.source.readDigests(context, session);
      }
      if (file.signs && mayHaveCopies(*file.signs)) {
        file.laterDigests = file.source.readLaterDigests(context, session);
      }
      if (!staysOpen && !mayBeShard) {
        file.record = file.source.check(context, session);
      } else if (!staysOpen) {
        file.source.close();
      }
    });
  }

  /// Computes digests for the files whose edges equal those of another. Files that differ at their
  /// edges cannot be copies of each other, so they need none.
  void digestLookalikes() {
    // A first slice looks like a whole batch, and may have been checked as one already.
    const bool hasShards = std::ranges::any_of(
        files_, [](const File& file) { return file.signs && file.signs->mayBeShard(); });
    const auto mayJoin = [hasShards](const File& file) {
      return file.signs && (!file.record || (hasShards && file.signs->mayBeFirstSlice()));
    };
    std::map<std::vector<join::Edges>, int64_t> filesOfEdges;
    for (const File& file : files_) {
      if (file.signs && (file.digests || mayJoin(file))) {
        ++filesOfEdges[file.signs->edges];
      }
    }
    forEachWhere(
        [&](const File& file) {
          return file.signs && !file.digests && mayJoin(file) &&
                 filesOfEdges[file.signs->edges] > 1;
        },
        [](File& file, const Context& context, const Session& session) {
          file.digests = file.source.readDigests(context, session);
        });
  }

  std::vector<join::Member> members() {
    std::vector<join::Member> all;
    for (File& file : files_) {
      if (file.signs) {
        const std::string& path = file.source.path();
        all.push_back({path, names_.rankOf(path), std::move(*file.signs),
                       file.digests.value_or(join::Digests()), std::move(file.laterDigests)});
      }
    }
    return all;
  }

  void checkWholes(const std::vector<join::MicroBatch>& batches,
                   std::vector<std::vector<Group>>& groups) {
    std::vector<std::pair<const join::MicroBatch*, Group*>> complete;
    for (size_t index = 0; index < batches.size(); ++index) {
      for (Group& group : groups[index]) {
        if (group.fault == Group::Fault::None) {
          complete.emplace_back(&batches[index], &group);
        }
      }
    }
    forEach_(complete.size(), [&](size_t index, const Context& context, const Session& session) {
      const auto [batch, group] = complete[index];
      try {
        checkWhole(context, session, *batch, *group);
      } catch (const Error& error) {
        // A file that is at fault says so when it is checked by itself.
        group->fault = error.namesFile() ? Group::Fault::Alone : Group::Fault::Disagree;
        group->problem = fmt::format("the shards of {} do not fit together: {}",
                                     batch->nameOf(group->members()), error.what());
      }
      for (const size_t member : group->members()) {
        fileOf(batch->members[member]).source.close();
      }
    });
  }

  /// Copies are known by some tensors of their first batch only, so each is joined and checked too.
  /// A fault that an earlier copy has shown is not counted again.
  void checkWhole(const Context& context, const Session& session, const join::MicroBatch& batch,
                  const Group& group) {
    const size_t copies =
        std::ranges::max_element(group.holders, {}, &std::vector<size_t>::size)->size();
    std::vector<CheckedWhole> wholes;
    std::vector<Finding> known;
    for (size_t copy = 0; copy < copies; ++copy) {
      CheckedWhole& whole = wholes.emplace_back(checkCopy(context, session, batch, group, copy));
      std::erase_if(whole.findings, [&known](const Finding& finding) {
        return std::ranges::any_of(
            known, [&finding](const Finding& other) { return isSameFault(finding, other); });
      });
      std::ranges::copy(whole.findings, std::back_inserter(known));
    }
    for (int64_t shard = 0; shard < group.count(); ++shard) {
      recordShard(batch, group, shard, wholes);
    }
  }

  CheckedWhole checkCopy(const Context& context, const Session& session,
                         const join::MicroBatch& batch, const Group& group, size_t copy) {
    std::vector<join::ShardDump> shards;
    for (const std::vector<size_t>& holders : group.holders) {
      const join::Member& member = batch.members[holderInCopy(holders, copy)];
      shards.push_back({&fileOf(member).source.open(context, session),
                        member.rank.value_or(std::ssize(shards))});
    }
    const Dump whole = joinInOrder(context, session, shards, group.cut);
    session::DumpSource source = session.batchesOf(whole, context.progress);
    source.markAsCompared();
    CheckedWhole checked{session.check(context, whole, source), {}, whole.notes};
    checked.findings = checked.report.findings();
    for (const std::vector<size_t>& holders : group.holders) {
      fileOf(batch.members[holderInCopy(holders, copy)]).source.close();
    }
    return checked;
  }

  /// The figures of the whole batch go to the first shard, and each finding to the shard that holds
  /// its first offender, so that the totals of a run count them once.
  void recordShard(const join::MicroBatch& batch, const Group& group, int64_t shard,
                   const std::vector<CheckedWhole>& wholes) {
    const std::string& leader = batch.members[group.holders.front().front()].file;
    const std::vector<size_t>& holders = group.holders[shard];
    for (size_t copy = 0; copy < holders.size(); ++copy) {
      File& file = fileOf(batch.members[holders[copy]]);
      Record record = file.source.recordOf(wholes[copy].report);
      record.shard = ShardOfGroup{shard, group.count(), group.cut, leader};
      if (record.traits && record.traits->attention) {
        *record.traits->attention /= group.count();
      }
      if (record.file == leader) {
        record.notes = wholes[copy].notes;
      } else {
        record.figures = {};
      }
      for (size_t each = 0; each < wholes.size(); ++each) {
        std::ranges::copy_if(wholes[each].findings, std::back_inserter(record.findings),
                             [&](const Finding& finding) {
                               return holderInCopy(holders, each) == holders[copy] &&
                                      finding.inShard.value_or(PlaceInShard()).shard == shard;
                             });
      }
      sortWorstFirst(record.findings);
      file.record = std::move(record);
    }
  }

  /// A part of a row begins and ends in the middle of a sequence, and its own check would blame it
  /// for that. Where the rest of its group was meant to be there, its verdict is withheld.
  void remarkOnUnjoined(const join::MicroBatch& batch, const std::vector<Group>& groups) {
    const std::vector<const Group*> groupOf = groupOfEach(batch, groups);
    for (size_t member = 0; member < groupOf.size(); ++member) {
      std::optional<Record>& record = fileOf(batch.members[member]).record;
      const Group* group = groupOf[member];
      if (!record || record->shard || record->status != Status::Checked) {
        continue;
      }
      if (group != nullptr && group->fault != Group::Fault::Alone && group->cut != Cut::Sequences &&
          batch.hasRanks()) {
        record->findings.clear();
        record->figures = {};
        record->missed =
            group->isBroken()
                ? "labels not judged, since the shards of its group were not joined"
                : "labels not judged, since nothing shows how its group was cut. Give --cut";
      } else if (group != nullptr) {
        record->notes.emplace_back(
            "It is a shard that was not joined with the others of its group, so no rule has seen a "
            "whole sequence.");
      }
    }
  }

  void compareRanks(const join::MicroBatch& batch, const std::vector<Group>& groups) {
    if (!batch.hasRanks()) {
      return;
    }
    run::CheckedRanks ranks{batch, groups};
    for (const join::Member& member : batch.members) {
      const std::optional<Record>& record = fileOf(member).record;
      ranks.samples.push_back(record && record->traits ? record->traits->digest : std::nullopt);
    }
    for (const auto find : {run::findBrokenGroups, run::findDisagreements, run::findDuplicates}) {
      for (const auto& [finding, members] : find(ranks)) {
        for (const size_t member : members) {
          std::optional<Record>& record = fileOf(batch.members[member]).record;
          if (record && record->status == Status::Checked) {
            record->findings.push_back(finding);
            record->findings = withoutIgnored(std::move(record->findings), settings_);
          }
        }
      }
    }
  }

  static bool lacksShards(const join::MicroBatch& batch, const std::vector<Group>& groups) {
    const auto lacks = [](const Group& group) { return group.fault == Group::Fault::Lacks; };
    return std::ranges::any_of(groups, lacks) ||
           (!batch.absent.empty() && groups.empty() && batch.cp > 1);
  }

  const RunNames& names_;
  const Settings& settings_;
  const ForEach& forEach_;
  std::vector<File> files_;
  std::map<std::string_view, size_t> indexOfFile_;
};

}  // namespace

CheckedStep checkStep(const std::vector<std::string>& paths, const RunNames& names,
                      const Settings& settings, const ForEach& forEach) {
  return StepCheck(paths, names, settings, forEach).run();
}

}  // namespace batchscope::audit
