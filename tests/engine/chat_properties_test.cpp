#include <fmt/core.h>

#include "engine/chat/family.h"
#include "tests/support/chat_case.h"
#include "tests/support/one_call.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using chat::Part;
using chat::Role;
using chat::Tag;

/// A row of ChatML that is made piece by piece, so that what each token is stays known.
struct MadeRow {
  std::string text;
  std::vector<Tag> tags;
  std::array<chat::RoleCount, chat::roleCount> counts{};

  /// `isCounted` says whether the tokens count towards the role's share.
  void add(const ToyModel& model, const std::string& more, Tag tag, bool isTrained,
           bool isCounted) {
    const int64_t tokens = std::ssize(model.encode(more).ids);
    text += (isTrained ? "⟦" : "⟧") + more;
    tags.insert(tags.end(), tokens, tag);
    chat::RoleCount& count = counts.at(static_cast<size_t>(tag.role));
    count.tokens += isCounted ? tokens : 0;
    count.trained += isCounted && isTrained ? tokens : 0;
  }

  void addTurn(const ToyModel& model, Role role, bool isTrained) {
    const auto words = [] {
      std::string some = "Why";
      for (int64_t count = anyBetween(3, oneIn(8) ? 300 : 12); count > 0; --count) {
        some += anyOf<std::string>({" not", " the", " <b", " [x]", "\n.", " Use"});
      }
      return some;
    };
    const bool isAnswer = role == Role::Assistant;
    ++counts.at(static_cast<size_t>(role)).turns;
    add(model, fmt::format("<|im_start|>{}\n", nameOf(role)), {role, Part::Header},
        oneIn(2) && isTrained, false);
    if (isAnswer && oneIn(3)) {
      add(model, "<think>", {role, Part::Thinking}, isTrained, false);
      add(model, words(), {role, Part::Thinking}, isTrained, true);
      add(model, "</think>", {role, Part::Thinking}, isTrained, false);
    }
    add(model, words(), {role, Part::Body}, isTrained, true);
    if (isAnswer && oneIn(3)) {
      add(model, "<tool_call>" + words() + "</tool_call>", {role, Part::Call}, isTrained, true);
    }
    add(model, "<|im_end|>", {role, Part::Stop}, isTrained, isAnswer);
    add(model, "\n", {role, Part::Between}, oneIn(2) && isTrained, false);
  }
};

MadeRow anySoundRow(const ToyModel& model, chat::Policy policy) {
  const bool isWhole = policy == chat::Policy::Whole;
  MadeRow row;
  if (oneIn(2)) {
    row.addTurn(model, Role::System, isWhole);
  }
  for (int64_t left = anyBetween(1, 3); left > 0; --left) {
    const bool isTrained = policy != chat::Policy::Last || left == 1;
    row.addTurn(model, Role::User, isWhole);
    if (oneIn(4)) {
      row.addTurn(model, Role::Assistant, isTrained);
      row.addTurn(model, Role::Tool, isWhole);
    }
    row.addTurn(model, Role::Assistant, isTrained);
  }
  return row;
}

packing::BatchView viewOf(const session::Session& session, const std::vector<NamedTensor>& tensors,
                          Device& device) {
  const Context context = contextOn(device);
  return checkForView(context, session.chosenBatch(context, dumpOf(tensors), "packing"));
}

/// Returns a model that has half of all families' markers as tokens, and the others in two pieces.
ModelSpec modelOfAllMarkers() {
  ModelSpec spec{.pieces = {std::string(300, '<'), std::string(254, ' ') + "<|"}};
  for (const chat::Family& family : chat::builtInFamilies()) {
    for (const chat::Marker& marker : family.markers) {
      if (marker.text.size() % 2 == 0) {
        spec.markers.push_back(marker.text);
      }
      const std::string last = marker.text.substr(marker.text.size() - 1);
      spec.pieces.insert(spec.pieces.end(), {"x" + marker.text.substr(0, marker.text.size() - 1),
                                             last + "y", last + marker.text});
    }
  }
  return spec;
}

Ints anyIds(const ToyModel& model, const chat::Family& family, int64_t count) {
  Ints ids;
  while (std::ssize(ids) < count) {
    const std::string marker = anyOf(family.markers).text;
    const auto text =
        anyOf<std::string>({marker, marker, marker, "x" + marker + "y", marker + marker, "\n",
                            "Why", " ", "<bos>", "<eos>", "<pad>"});
    std::ranges::copy(model.encode(text).ids, std::back_inserter(ids));
    if (oneIn(6)) {
      ids.push_back(anyOf<int64_t>({anyBetween(0, model.size()), 0, 1, -1, INT64_MAX, INT64_MIN}));
    }
  }
  ids.resize(count);
  return ids;
}

std::vector<NamedTensor> anyBatchOf(const Ints& ids, const Shape& shape) {
  const int64_t shift = anyBetween(0, 1);
  Ints labels;
  Ints mask;
  Ints positions;
  bool isTrained = false;
  for (int64_t slot = 0; slot < std::ssize(ids); ++slot) {
    isTrained = isTrained != oneIn(5);
    labels.push_back(isTrained ? ids[(slot + shift) % std::ssize(ids)] : -100);
    mask.push_back(oneIn(12) ? 0 : 1);
    positions.push_back(slot % shape[1] == 0 || oneIn(14) ? 0 : positions.back() + 1);
  }
  std::vector<NamedTensor> tensors{{"input_ids", tensorOf(shape, ids)}};
  for (const auto& [name, values] : {std::pair{shift == 1 ? "shift_labels" : "labels", &labels},
                                     {"attention_mask", &mask},
                                     {"position_ids", &positions}}) {
    if (oneIn(values == &labels ? 1 : 3) != oneIn(10)) {
      tensors.push_back({name, tensorOf(shape, *values)});
    }
  }
  return tensors;
}

void requireTurnsCover(const packing::BatchView& view) {
  const packing::ShownTurns& shown = view.turns;
  RC_ASSERT(shown.tags.size() == view.slotCount());
  RC_ASSERT(shown.offsets[0] == 0 && shown.offsets[shown.offsets.size() - 1] == view.slotCount());
  RC_ASSERT(std::ranges::adjacent_find(shown.offsets, std::greater_equal<>()) ==
            shown.offsets.end());
  int64_t end = 0;
  for (const chat::Turn& turn : shown.turns) {
    RC_ASSERT(end <= turn.begin && turn.begin <= turn.headerEnd && turn.headerEnd <= turn.end);
    RC_ASSERT(turn.end <= view.spans.around(turn.begin).end);
    RC_ASSERT(0 <= turn.trained && turn.trained <= turn.tokens);
    for (int64_t slot = turn.begin; slot < turn.end; ++slot) {
      RC_ASSERT(shown.tags[slot].role ==
                (view.has(slot, packing::SlotMark::Padding) ? Role::None : turn.role));
    }
    end = turn.end;
  }
  for (const Finding& finding : view.findings) {
    RC_ASSERT(std::ranges::is_sorted(finding.offenders));
  }
}

class ChatPropertiesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void soundChatsAreQuietAndTaggedAsTheyWereMade() {
    const ToyModel model(chatMlModel());
    const session::Session session(flags("--task causal --tokenizer " + model.folder()));
    QVERIFY(rc::check([&] {
      const auto policy =
          anyOf<chat::Policy>({chat::Policy::Whole, chat::Policy::Answers, chat::Policy::Last});
      std::vector<MadeRow> rows(anyBetween(1, 3));
      std::vector<std::string> texts;
      for (MadeRow& row : rows) {
        row = anySoundRow(model, policy);
        // Each row differs from the others, as samples do.
        row.addTurn(model, Role::User, policy == chat::Policy::Whole);
        texts.push_back(row.text.insert(row.text.rfind("Why"), texts.size(), '!'));
        row.tags.insert(row.tags.end() - 2, texts.size() - 1, {Role::User, Part::Body});
      }
      const packing::BatchView view = viewOf(session, model.batchOf(texts), *anyOf(allDevices()));
      RC_ASSERT(view.findings.empty());
      chat::RoleCount answers;
      for (size_t index = 0; index < rows.size(); ++index) {
        const Tag* tags = view.turns.tags.begin() + index * view.rowWidth;
        RC_ASSERT(std::equal(rows[index].tags.begin(), rows[index].tags.end(), tags));
        const chat::RoleCount& own = rows[index].counts.at(static_cast<size_t>(Role::Assistant));
        answers = {answers.turns + own.turns, answers.tokens + own.tokens,
                   answers.trained + own.trained};
      }
      const std::optional<chat::Summary>& chats = view.dumped->summary.chats;
      const chat::RoleCount found = chats ? chats->tally.of(Role::Assistant) : chat::RoleCount();
      RC_ASSERT(found.turns == answers.turns && found.tokens == answers.tokens &&
                found.trained == answers.trained);
    }));
  }

  void anyIdsGiveTurnsThatCoverThem() {
    const ToyModel model(modelOfAllMarkers());
    const session::Session session(flags("--tokenizer " + model.folder()));
    int64_t withTurns = 0;
    const auto cover = [&](Device& device) {
      const chat::Family& family =
          chat::builtInFamilies()[anyBetween(0, std::ssize(chat::builtInFamilies()) - 1)];
      const Shape shape{anyBetween(1, 3), anyBetween(1, 40)};
      const std::vector<NamedTensor> tensors =
          anyBatchOf(anyIds(model, family, shape[0] * shape[1]), shape);
      RC_LOG() << family.name << "\n" << listingOf(tensors);
      const session::Session own = session.with(flags(fmt::format(
          "--tokenizer {} --task {} {}", model.folder(), anyOf<const char*>({"causal", "rollout"}),
          oneIn(2) ? "--trains answers" : "--chat " + family.name)));
      const packing::BatchView view = viewOf(own, tensors, device);
      if (!view.turns.empty()) {
        ++withTurns;
        requireTurnsCover(view);
      }
      if (&device != &cpuDevice()) {
        const packing::BatchView expected = viewOf(own, tensors, cpuDevice());
        RC_ASSERT(std::ranges::equal(view.turns.tags, expected.turns.tags));
        RC_ASSERT(outlineOf(view.findings) == outlineOf(expected.findings));
      }
    };
    QVERIFY(rc::check([&] { cover(strictContext().device); }));
    // The CPU is quick enough for many more runs, and the sanitizers watch it.
    QVERIFY(rc::check([&] {
      for (int run = 0; run < 8; ++run) {
        cover(cpuDevice());
      }
    }));
    QVERIFY(withTurns > 100);
  }
};

BATCHSCOPE_SUITE(ChatPropertiesTest);

}  // namespace
}  // namespace batchscope::test

#include "chat_properties_test.moc"
