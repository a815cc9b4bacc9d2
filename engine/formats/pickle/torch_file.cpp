#include "engine/formats/pickle/torch_file.h"

#include <algorithm>
#include <map>

#include "engine/core/error.h"
#include "engine/formats/naming.h"
#include "engine/formats/pickle/pickle_machine.h"
#include "engine/formats/pickle/torch_tensor.h"
#include "engine/formats/zip/zip_member.h"

namespace batchscope::formats {
namespace {

/// This is the magic number 0x1950a86a20f9469cfc6c in decimal digits, which is how an integer past
/// int64 is held.
constexpr std::string_view legacyMagic = "119547037146038801333356";

/// The storages that a file's pickle names, each made once.
class StorageTable {
 public:
  using Locate = std::function<void(TorchStorage&)>;

  StorageTable(const std::string& fileName, Reading& reading, Locate locate = nullptr)
      : fileName_(fileName), reading_(reading), locate_(std::move(locate)) {}

  Value readObject(PickleCursor& cursor) {
    return readPickle(cursor, reading_, [this](const Value& id) { return storageOf(id); });
  }

  const std::map<std::string, std::shared_ptr<TorchStorage>>& byKey() const { return byKey_; }

 private:
  Value storageOf(const Value& id) {
    const List none;
    const List* parts = as<List>(id);
    TorchStorage described = TorchStorage::describe(
        {"a storage's id", parts != nullptr ? *parts : none, fileName_, reading_});
    std::shared_ptr<TorchStorage>& storage = byKey_[described.key];
    if (!storage) {
      storage = std::make_shared<TorchStorage>(std::move(described));
      if (locate_) {
        locate_(*storage);
      }
    } else if (storage->typeName != described.typeName) {
      // Storages of different types share a key only if they are empty.
      described.count = 0;
      return reading_.tree.add(std::make_shared<TorchStorage>(std::move(described)));
    }
    return reading_.tree.add(storage);
  }

  const std::string& fileName_;
  Reading& reading_;
  Locate locate_;
  std::map<std::string, std::shared_ptr<TorchStorage>> byKey_;
};

/// Reads what follows the magic number: a version, facts about the system, the object, the keys of
/// its storages, and then each storage with its count.
Value readLegacyBody(PickleCursor& cursor, Reading& reading) {
  readPickle(cursor, reading);
  readPickle(cursor, reading);
  StorageTable storages(cursor.fileName(), reading);
  const Value object = storages.readObject(cursor);

  const List listOfKeys{readPickle(cursor, reading)};
  const CallArguments keys{
      "the list of storages",
      CallArguments{"the list of storages", listOfKeys, cursor.fileName(), reading}.get<List>(0),
      cursor.fileName(), reading};
  for (size_t index = 0; index < keys.values.size(); ++index) {
    const auto storage = storages.byKey().find(keys.get<std::string>(index));
    if (storage == storages.byKey().end() ||
        cursor.takeNumber<int64_t>() != storage->second->count) {
      keys.refuse();
    }
    const SharedByteSource data = cursor.takeUnread(storage->second->byteCount());
    storage->second->data = streamOf(data, 0, data->size());
  }
  for (const auto& [key, storage] : storages.byKey()) {
    if (!storage->data) {
      fail("is damaged: it has no data for the storage {}. Save it again.", key);
    }
  }
  return object;
}

/// Reads what one call of pickle.dump, or of torch.save in its legacy form, has written.
Parsed readOneSave(PickleCursor& cursor, Reading& reading) {
  const Value root = readPickle(cursor, reading);
  const auto* number = as<std::string>(root);
  return number != nullptr && *number == legacyMagic
             ? Parsed{"torch-legacy", readLegacyBody(cursor, reading)}
             : Parsed{"pickle", root};
}

/// Returns the folder that holds data.pkl, with its slash.
std::optional<std::string> torchFolderOf(const std::vector<ZipMember>& members) {
  for (const ZipMember& member : members) {
    const size_t slash = member.name.find('/');
    if (slash != std::string::npos && member.name.substr(slash) == "/data.pkl") {
      return member.name.substr(0, slash + 1);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Parsed> readTorchZip(const SharedByteSource& input,
                                   const std::vector<ZipMember>& members, Reading& reading) {
  const std::optional<std::string> folder = torchFolderOf(members);
  if (!folder) {
    return std::nullopt;
  }
  std::map<std::string_view, const ZipMember*> memberNamed;
  for (const ZipMember& member : members) {
    memberNamed.emplace(member.name, &member);
  }
  const auto has = [&](const std::string& name) { return memberNamed.contains(*folder + name); };
  const auto contentOf = [&](const std::string& name) {
    if (!has(name)) {
      failDamagedZip(fmt::format("it has no member {}", name));
    }
    return streamOfMember(input, *memberNamed.at(*folder + name), Crc::WhenReadWhole);
  };
  if (has("constants.pkl")) {
    fail("is a TorchScript model, not a dump. Save tensors with torch.save.");
  }
  const bool bigEndian = has("byteorder") && contentOf("byteorder").size == 3 &&
                         contentOf("byteorder").open()->readString(3) == "big";

  StorageTable storages(input->name(), reading, [&](TorchStorage& storage) {
    const StreamSource data = contentOf("data/" + storage.key);
    if (data.size < storage.byteCount()) {
      failDamagedZip(fmt::format("the storage {} should have {} bytes, and has {}", storage.key,
                                 storage.byteCount(), data.size));
    }
    storage.data = data;
    storage.bigEndian = bigEndian;
  });
  PickleCursor cursor(contentOf("data.pkl").toInput(*reading.budget));
  if (reading.filesWithinFiles == 0) {
    reading.reuse.allowFor(cursor.remaining());
  }
  return Parsed{"torch", storages.readObject(cursor)};
}

bool startsAsPickle(std::string_view head) {
  return head.size() > 1 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5;
}

Parsed readPickleFile(const SharedByteSource& input, Reading& reading) {
  PickleCursor cursor(input);
  if (reading.filesWithinFiles > 0) {
    return readOneSave(cursor, reading);
  }
  reading.reuse.allowFor(input->size());
  const Parsed first = readOneSave(cursor, reading);
  List objects{first.root};
  while (startsAsPickle(
      input->readString(cursor.offset(), std::min<int64_t>(cursor.remaining(), 2)))) {
    if (std::ssize(objects) == reading.maxNames) {
      failTooManyNames(reading.maxNames);
    }
    objects.push_back(readOneSave(cursor, reading).root);
  }
  reading.noteUnreadBytes(cursor.remaining());
  return {first.format, reading.rootOf(std::move(objects))};
}

Value loadStorageFromBytes(const CallArguments& call) {
  const InnerFile inner(call.reading);
  const Value storage = readPickleFile(call.bytes(0), call.reading).root;
  if (as<std::shared_ptr<TorchStorage>>(storage) == nullptr) {
    call.refuse();
  }
  return storage;
}

}  // namespace batchscope::formats
