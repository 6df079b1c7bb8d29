// Files that lie about their sizes, given to the program under a cap on memory and time.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <zlib.h>

#include <cstdint>

#include "service/passkey.hpp"
#include "service/secrets.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace samepulse {
namespace {

using namespace std::string_literals;

class Limits : public testing::Test {
 protected:
  /// The file goes last on the command line.
  testing::AssertionResult refuses(const std::string& name, const std::string& content,
                                   const std::string& words,
                                   const std::vector<std::string>& command = {"inspect"}) const {
    std::vector<std::string> line{"prlimit", "--cpu=20"};
#ifndef __SANITIZE_ADDRESS__
    line.emplace_back("--data=400000000");
#endif
    line.push_back(test::program("samepulse"));
    line.insert(line.end(), command.begin(), command.end());
    line.push_back(folder_.write(name, content));
    const test::Outcome outcome = test::run(line);
    if (outcome.exit_code == 2 && outcome.err.find(words) != std::string::npos &&
        outcome.err.find(name) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "exit " << outcome.exit_code << ": " << outcome.err;
  }

  test::TempDir folder_;
};

std::string repeated(const std::string& part, std::size_t times) {
  std::string text;
  for (std::size_t i = 0; i < times; ++i) text += part;
  return text;
}

std::string words(const std::vector<std::size_t>& values) {
  std::string bytes;
  for (const std::size_t value : values) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

TEST_F(Limits, OfText) {
  const std::string rows = repeated("512\n", 5000);
  EXPECT_TRUE(refuses("long.csv", "# fs=25\n" + rows + std::string(70'000, '0') + "\n" + rows,
                      "line 5002: is past the limit of 65536 bytes"));
  EXPECT_TRUE(
      refuses("wide.csv", repeated(repeated("1,", 9000) + "\n", 9), "limit of 640 columns"));
  EXPECT_TRUE(refuses("fast.csv", "# fs=1000000\n" + rows, "limits of 8 to 20000 Hz"));
  EXPECT_TRUE(refuses("nine.csv", repeated("ppg,", 9) + repeated("\n" + repeated("7,", 9), 50),
                      "past the limit of 8"));
}

#ifndef __SANITIZE_ADDRESS__
TEST_F(Limits, OfMemory) {
  // A day at 125 Hz, with two minutes of pulse in each hour.
  const std::string pulse = test::samepulse({"simulate", "--duration", "120", "--rate", "125"}).out;
  std::string hour;
  for (std::size_t at = pulse.find("\n0"); (at = pulse.find(',', at + 1)) != std::string::npos;)
    hour += pulse.substr(at + 1, pulse.find('\n', at) - at);
  ASSERT_GT(hour.size(), 30'000);
  hour += repeated("0\n", 125 * 3480UL);
  const std::string day = folder_.write("day.csv", "# fs=125\n" + repeated(hour, 24));
  const auto within = [&](const char* bytes, const char* command) {
    return test::run({"prlimit", bytes, test::program("samepulse"), command, day});
  };
  const test::Outcome seen = within("--data=100000000", "inspect");
  EXPECT_EQ(seen.exit_code, 0) << seen.err;
  EXPECT_NE(seen.out.find("86400.0 s"), std::string::npos);
  EXPECT_NE(seen.out.find("bpm"), std::string::npos);
  // `doctor` keeps the samples.
  EXPECT_NE(within("--data=100000000", "doctor").out.find("day.csv: is too large for the memory"),
            std::string::npos);
}
#endif

TEST_F(Limits, OfWfdb) {
  folder_.write("a.dat", std::string(1000, 'x'));
  ASSERT_EQ(::mkfifo((folder_ / "pipe").c_str(), 0600), 0);
  EXPECT_TRUE(refuses("a.hea", "a 1 125 999999999999\na.dat 16\n", "holds 500 of 999999999999"));
  EXPECT_TRUE(refuses("a.hea", "a 1 125\na.dat 16x99999999\n", "past the limit of 1024"));
  EXPECT_TRUE(refuses("a.hea", "a 1 125\na.dat 16+999999999999\n", "cut short"));
  EXPECT_TRUE(refuses("a.hea", "a 1 125\npipe 16\n", "is no regular file"));
}

std::string edf(int records, const char* seconds, int signals, int per_record) {
  return fmt::format("{:168}01.01.2000.00.00{:52}{:<8}{:8}{:<4}{:104}{:8}{:8}{:8}{:88}{:<40}", "0",
                     "512", records, seconds, signals, "PLETH", "-1", "1", "-32768", "32767",
                     per_record) +
         std::string(2000, 'x');
}

TEST_F(Limits, OfEdf) {
  EXPECT_TRUE(refuses("a.edf", edf(10, "0.000001", 1, 100), "limits of 8 to 20000 Hz"));
  EXPECT_TRUE(refuses("a.edf", edf(99'999'999, "1", 1, 100), "not a valid EDF file"));
  EXPECT_TRUE(refuses("a.edf", edf(10, "1", 9999, 100), "not a valid EDF file"));
  EXPECT_TRUE(refuses("a.edf", edf(10, "1", 1, 99'999'999), "not a valid EDF file"));
}

enum MatlabClass : std::size_t { kCell = 1, kStruct = 2, kSparse = 5, kDouble = 6 };

std::string matlab_array(MatlabClass kind, std::size_t rows, const std::string& body) {
  const std::string head = words({6, 8, kind, 0, 5, 8, rows, 1, 0x30001}) + "ppg\0"s;
  return words({14, head.size() + body.size()}) + head + body;
}

std::string deflated(const std::string& array) {
  std::string packed(compressBound(array.size()), '\0');
  uLongf size = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(array.data()), array.size());
  return words({15, size}) + packed.substr(0, size);
}

TEST_F(Limits, OfMatlab) {
  const std::string header = fmt::format("{:124}", "MATLAB 5.0") + "\0\1IM"s;
  const std::string hundred = words({9, 800}) + std::string(800, '\0');
  const std::string leaf = matlab_array(kDouble, 100, hundred);
  std::string deep = leaf;
  for (int i = 0; i < 40; ++i) deep = matlab_array(kCell, 1, deep);
  const std::string field = words({0x40005, 8, 1, 8}) + "ppg\0\0\0\0\0"s;
  for (const auto& [array, cause] : std::vector<std::pair<std::string, std::string>>{
           {leaf, "no sample rate"},
           {matlab_array(kDouble, 101, hundred), "holds less than its size says"},
           {matlab_array(kDouble, 99'000'000, hundred), "holds less than its size says"},
           {matlab_array(kDouble, 2'000'000'000, hundred), "limit of 100000000 values"},
           {matlab_array(kCell, 2, leaf), "holds less than its size says"},
           {matlab_array(kCell, 30'000'000, leaf), "limit of 1000000 arrays"},
           {matlab_array(kStruct, 900'000, field + leaf), "holds less than its size says"},
           {matlab_array(kSparse, 1, words({5, 4'000'000'000})), "longer than the array"},
           {deep, "limit of 32 levels"}}) {
    EXPECT_TRUE(refuses("plain.mat", header + array, cause));
    EXPECT_TRUE(refuses("packed.mat", header + deflated(array), cause));
  }
  const std::string sides = words({14, 1'500'000'024, 6, 8, kDouble, 0, 5, 1'500'000'000, 1, 1});
  EXPECT_TRUE(refuses("sides.mat", header + deflated(sides), "limit of 32 dimensions"));
}

std::string safetensors(const std::string& header) {
  return words({header.size(), 0}) + header;
}

TEST_F(Limits, OfModels) {
  const std::vector<std::string> guard{"guard", "-", "--model"};
  const auto with_shape = [](const std::string& shape) {
    return safetensors(
        R"({"__metadata__":{"samepulse_kind":"guard-default","samepulse_version":"1"},)"
        R"("a":{"dtype":"F32","data_offsets":[0,0],"shape":)" +
        shape + "}}");
  };
  EXPECT_TRUE(refuses("model", with_shape("[4294967296,4294967296]"), "limit of 262144", guard));
  EXPECT_TRUE(refuses("model", with_shape("[200000,200000]"), "size and shape disagree", guard));
  EXPECT_TRUE(refuses("model", with_shape("[1e39]"), "no whole number", guard));
  EXPECT_TRUE(refuses("model", words({0, 1 << 30}) + "{}", "neither whole safetensors", guard));
  EXPECT_TRUE(refuses("model", safetensors(repeated("[[[", 3'000'000)), "2000000 values", guard));
  const std::string nested = std::string(500'000, '[') + std::string(500'000, ']');
  EXPECT_TRUE(refuses("model", safetensors(R"({"__metadata__":)" + nested + "}"),
                      "wasn't written by samepulse-lab", guard));
}

TEST_F(Limits, OfCameraWeights) {
  const std::vector<std::string> add{"models", "add"};
  EXPECT_TRUE(refuses("a.onnx", std::string(9 << 20, 'x'), "over 8 MB", add));
  // A graph that claims 2 GB, and one of 4 MiB with two million empty tensors.
  EXPECT_TRUE(refuses("a.onnx", "\x3A\xF0\xFF\xFF\xFF\x07 ", "not a whole ONNX", add));
  EXPECT_TRUE(refuses("a.onnx", "\x3A\x80\x80\x80\x02" + repeated("\x2A\0"s, 1 << 21),
                      "not a whole ONNX", add));
}

TEST_F(Limits, OfPasskeys) {
  const auto refusal = [](const std::string& type, const std::string& data) -> std::string {
    using service::to_base64;
    const service::Fields answer(fmt::format(
        R"({{"algorithm":-8,"client_data":"{}","authenticator_data":"{}","signature":"AA"}})",
        to_base64(R"({"challenge":"c","origin":"o","type":"webauthn.)" + type + "\"}"),
        to_base64(service::sha256("host") + data)));
    try {
      if (type == "create") service::check_registration(answer, {"o", "host", "c"});
      service::check_assertion(answer, {"o", "host", "c"}, {});
    } catch (const service::Refusal& error) {
      return error.what();
    }
    return "";
  };
  const std::string list_of_millions = "\x9A\x04\0\0\0"s;
  const std::string before_key = "\x45" + std::string(20, '\0') + "\0\2id"s;
  const std::string lie = "the passkey claims more data than it sent";
  EXPECT_EQ(refusal("create", before_key + list_of_millions), lie);
  EXPECT_EQ(refusal("get", "\x85\0\0\0\1\xA1\x61k"s + list_of_millions), lie);
  EXPECT_EQ(refusal("get", std::string(5000, '\x81')), "the passkey sent too much data");
}

TEST_F(Limits, OfVideo) {
  EXPECT_TRUE(refuses("a.y4m", "YUV4MPEG2 W16000 H16000 F30:1\nFRAME\n", "larger than the limit"));
  EXPECT_TRUE(refuses("a.y4m", "YUV4MPEG2 W2000000000 H2000000000 F30:1\nFRAME\n", "not a whole"));
}

}  // namespace
}  // namespace samepulse
