#include "engine/formats/pickle/pickle_machine.h"

#include <bit>
#include <unordered_map>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/pickle/pickle_calls.h"
#include "engine/formats/text/numbers.h"

namespace batchscope::formats {
namespace {

enum class Opcode : uint8_t {
  Mark = 0x28,
  EmptyTuple = 0x29,
  Stop = 0x2e,
  Pop = 0x30,
  PopMark = 0x31,
  Duplicate = 0x32,
  Bytes4 = 0x42,
  Bytes1 = 0x43,
  Float = 0x47,
  Int4 = 0x4a,
  Int1 = 0x4b,
  Int2 = 0x4d,
  None = 0x4e,
  PersistentId = 0x51,
  Reduce = 0x52,
  OldString4 = 0x54,
  OldString1 = 0x55,
  String4 = 0x58,
  EmptyList = 0x5d,
  Append = 0x61,
  Build = 0x62,
  NamedGlobal = 0x63,
  Appends = 0x65,
  Get1 = 0x68,
  Get4 = 0x6a,
  Put1 = 0x71,
  Put4 = 0x72,
  SetItem = 0x73,
  Tuple = 0x74,
  SetItems = 0x75,
  EmptyDict = 0x7d,
  Protocol = 0x80,
  NewObject = 0x81,
  Tuple1 = 0x85,
  Tuple2 = 0x86,
  Tuple3 = 0x87,
  True = 0x88,
  False = 0x89,
  Long1 = 0x8a,
  Long4 = 0x8b,
  String1 = 0x8c,
  String8 = 0x8d,
  Bytes8 = 0x8e,
  EmptySet = 0x8f,
  AddItems = 0x90,
  FrozenSet = 0x91,
  NewObjectWithKeywords = 0x92,
  StackGlobal = 0x93,
  Memoize = 0x94,
  Frame = 0x95,
  ByteArray8 = 0x96,
};

class PickleMachine {
 public:
  PickleMachine(PickleCursor& cursor, Reading& reading, const PersistentLookup& lookUp)
      : cursor_(cursor), reading_(reading), tree_(reading.tree), lookUp_(lookUp) {}

  Value run() {
    constexpr int64_t stepsPerReport = 4096;
    constexpr int64_t bytesPerStep = 32;
    for (int64_t steps = 1;; ++steps) {
      reading_.reuse.count(sizeof(Value));
      opcodeOffset_ = cursor_.offset();
      const auto opcode = static_cast<Opcode>(number<uint8_t>());
      if (opcode == Opcode::Stop) {
        return pop();
      }
      if (!pushScalar(opcode) && !shapeContainer(opcode) && !makeObject(opcode) &&
          !moveValues(opcode)) {
        failHere(fmt::format("the opcode 0x{:02x} is not one of protocols 2 to 5",
                             static_cast<int>(opcode)));
      }
      if (steps % stepsPerReport == 0) {
        reading_.budget->spend(stepsPerReport * bytesPerStep);
        const auto done = static_cast<double>(cursor_.offset());
        reading_.progress.report("Parsing",
                                 done / (done + static_cast<double>(cursor_.remaining())));
      }
    }
  }

 private:
  // Each of these four returns whether the opcode was one of its own.

  bool pushScalar(Opcode opcode) {
    switch (opcode) {
      case Opcode::None:
        return push({});
      case Opcode::True:
      case Opcode::False:
        return push(opcode == Opcode::True);
      case Opcode::Int1:
        return push(int64_t{number<uint8_t>()});
      case Opcode::Int2:
        return push(int64_t{number<uint16_t>()});
      case Opcode::Int4:
        return push(int64_t{number<int32_t>()});
      case Opcode::Float:
        return push(std::bit_cast<double>(__builtin_bswap64(number<uint64_t>())));
      case Opcode::Long1:
        return push(integerOfBytes(take(number<uint8_t>()), tree_));
      case Opcode::Long4:
        return push(integerOfBytes(take(number<uint32_t>()), tree_));
      case Opcode::String1:
        return push(tree_.add(std::string(take(number<uint8_t>()))));
      case Opcode::String4:
        return push(tree_.add(std::string(take(number<uint32_t>()))));
      case Opcode::String8:
        return push(tree_.add(std::string(take(number<uint64_t>()))));
      case Opcode::OldString1:
        return push(tree_.add(fromLatin1(take(number<uint8_t>()))));
      case Opcode::OldString4:
        return push(tree_.add(fromLatin1(take(number<uint32_t>()))));
      case Opcode::Bytes1:
        return push(tree_.add(ByteString{cursor_.takeUnread(number<uint8_t>())}));
      case Opcode::Bytes4:
        return push(tree_.add(ByteString{cursor_.takeUnread(number<uint32_t>())}));
      case Opcode::Bytes8:
      case Opcode::ByteArray8:
        return push(tree_.add(ByteString{cursor_.takeUnread(number<uint64_t>())}));
      default:
        return false;
    }
  }

  bool shapeContainer(Opcode opcode) {
    switch (opcode) {
      case Opcode::EmptyTuple:
      case Opcode::EmptyList:
      case Opcode::EmptySet:
        return push(tree_.add(List()));
      case Opcode::EmptyDict:
        return push(tree_.add(Dict()));
      case Opcode::Tuple1:
        return push(tree_.addTuple(popItems(1)));
      case Opcode::Tuple2:
        return push(tree_.addTuple(popItems(2)));
      case Opcode::Tuple3:
        return push(tree_.addTuple(popItems(3)));
      case Opcode::Tuple:
      case Opcode::FrozenSet:
        return push(tree_.addTuple(popToMark()));
      case Opcode::Append:
        return append(popItems(1));
      case Opcode::Appends:
      case Opcode::AddItems:
        return append(popToMark());
      case Opcode::SetItem:
        return setItems(popItems(2));
      case Opcode::SetItems:
        return setItems(popToMark());
      default:
        return false;
    }
  }

  bool makeObject(Opcode opcode) {
    switch (opcode) {
      case Opcode::NamedGlobal: {
        const std::string module = cursor_.takeLine();
        const std::string name = cursor_.takeLine();
        reading_.reuse.count(std::ssize(module) + std::ssize(name));
        return push(tree_.add(globalNamed(module, name)));
      }
      case Opcode::StackGlobal: {
        const List parts = popItems(2);
        return push(tree_.add(globalNamed(expect<std::string>(parts[0], "a module's name"),
                                          expect<std::string>(parts[1], "a name"))));
      }
      case Opcode::NewObjectWithKeywords:
        pop();
        [[fallthrough]];
      case Opcode::Reduce:
      case Opcode::NewObject: {
        const List call = popItems(2);
        return push(interpretCall(call[0], expect<List>(call[1], "a tuple of arguments"),
                                  cursor_.fileName(), reading_));
      }
      case Opcode::Build: {
        const Value state = pop();
        giveState(top(), state, cursor_.fileName(), reading_);
        return true;
      }
      case Opcode::PersistentId:
        if (!lookUp_) {
          failHere("it refers to a storage outside itself, as only a whole torch.save file may");
        }
        return push(lookUp_(pop()));
      default:
        return false;
    }
  }

  bool moveValues(Opcode opcode) {
    switch (opcode) {
      case Opcode::Protocol:
        take(1);
        return true;
      case Opcode::Frame:
        take(8);
        return true;
      case Opcode::Mark:
        marks_.push_back(stack_.size());
        return true;
      case Opcode::Pop:
        // If the stack has nothing above the last mark, POP removes that mark.
        std::ignore = !marks_.empty() && marks_.back() == stack_.size() ? popToMark() : popItems(1);
        return true;
      case Opcode::PopMark:
        popToMark();
        return true;
      case Opcode::Duplicate:
        return push(top());
      case Opcode::Put1:
        return remember(number<uint8_t>());
      case Opcode::Put4:
        return remember(number<uint32_t>());
      case Opcode::Memoize:
        return remember(memo_.size());
      case Opcode::Get1:
        return recall(number<uint8_t>());
      case Opcode::Get4:
        return recall(number<uint32_t>());
      default:
        return false;
    }
  }

  bool append(const List& items) {
    if (auto* record = as<Record>(top())) {
      for (const Value& item : items) {
        record->items.emplace_back(std::ssize(record->items), item);
      }
      return true;
    }
    List& list = expect<List>(top(), "a list");
    list.insert(list.end(), items.begin(), items.end());
    return true;
  }

  bool setItems(const List& keysAndValues) {
    if (keysAndValues.size() % 2 != 0) {
      failHere("a key has no value");
    }
    auto* record = as<Record>(top());
    Dict& dict = record != nullptr ? record->items : expect<Dict>(top(), "a dict");
    for (size_t index = 0; index < keysAndValues.size(); index += 2) {
      dict.emplace_back(keysAndValues[index], keysAndValues[index + 1]);
    }
    return true;
  }

  bool remember(uint64_t index) {
    memo_.insert_or_assign(index, top());
    return true;
  }

  bool recall(uint64_t index) {
    const auto entry = memo_.find(index);
    if (entry == memo_.end()) {
      failHere(fmt::format("there is no memo entry {}", index));
    }
    return push(entry->second);
  }

  bool push(Value value) {
    stack_.push_back(value);
    return true;
  }

  void requireItems(size_t count) const {
    if (stack_.size() - (marks_.empty() ? 0 : marks_.back()) < count) {
      failHere("its stack runs empty");
    }
  }

  Value top() const {
    requireItems(1);
    return stack_.back();
  }

  Value pop() {
    const Value value = top();
    stack_.pop_back();
    return value;
  }

  List popItems(size_t count) {
    requireItems(count);
    List items(stack_.end() - static_cast<int64_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  List popToMark() {
    if (marks_.empty()) {
      failHere("a mark is missing");
    }
    List items = popItems(stack_.size() - marks_.back());
    marks_.pop_back();
    return items;
  }

  template <class T>
  T number() {
    return cursor_.takeNumber<T>();
  }

  std::string_view take(uint64_t count) {
    const auto bytes = static_cast<int64_t>(std::min<uint64_t>(count, cursor_.remaining()));
    reading_.budget->spend(bytes);
    reading_.reuse.count(bytes);
    return cursor_.take(count);
  }

  template <class Content>
  Content& expect(const Value& value, std::string_view what) const {
    auto* content = as<Content>(value);
    if (content == nullptr) {
      failHere(fmt::format("{} was expected", what));
    }
    return *content;
  }

  [[noreturn]] void failHere(std::string_view problem) const {
    fail("has a pickle that cannot be read at offset {}: {}. Save it again, with torch.save.",
         opcodeOffset_, problem);
  }

  PickleCursor& cursor_;
  Reading& reading_;
  Tree& tree_;
  const PersistentLookup& lookUp_;
  int64_t opcodeOffset_ = 0;
  List stack_;
  std::vector<size_t> marks_;
  std::unordered_map<uint64_t, Value> memo_;
};

}  // namespace

Value readPickle(PickleCursor& cursor, Reading& reading, const PersistentLookup& lookUp) {
  return PickleMachine(cursor, reading, lookUp).run();
}

}  // namespace batchscope::formats
