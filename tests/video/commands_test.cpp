#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <numbers>

#include "support/process.hpp"
#include "video/clips.hpp"

namespace samepulse::test {
namespace {

namespace fs = std::filesystem;

testing::AssertionResult ended(const Outcome& outcome, int exit_code, const std::string& words) {
  if (outcome.exit_code == exit_code && (outcome.out + outcome.err).find(words) != words.npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "exit " << outcome.exit_code << ": " << outcome.out.substr(0, 500) << outcome.err;
}

double number_after(const std::string& json, const std::string& key) {
  return std::stod(json.substr(json.find_first_of("-0123456789", json.find(key))));
}

class Camera : public testing::Test {
 protected:
  /// Runs `samepulse` with the test's own folder of models.
  [[nodiscard]] Outcome with_models(const std::vector<std::string>& arguments) const {
    return samepulse(arguments, "", {"SAMEPULSE_MODELS=" + models});
  }

  [[nodiscard]] Outcome pulse(const std::string& video, const std::string& method = "auto") const {
    return with_models({"pulse", video, "-o", output, "--method", method});
  }

  /// A copy of a file, changed by `edit`.
  std::string edited(const fs::path& file, const std::function<void(std::string&)>& edit) const {
    std::string bytes = read_file(file);
    edit(bytes);
    return clips.folder().write("edited-" + file.filename().string(), bytes);
  }

  Clips clips;
  std::string output = clips.folder() / "pulse.csv";
  std::string models = clips.folder() / "models";
};

void cut_short(std::string& bytes) {
  bytes.resize(bytes.size() * 3 / 4);
}

TEST_F(Camera, RecognisesAFingertipAndGivesItsUprightPulse) {
  const std::string clip = clips.of_fingertip("finger.mp4", 0.02);
  EXPECT_TRUE(ended(pulse(clip), 0, "fingertip"));
  EXPECT_TRUE(read_file(output).starts_with("time,pulse\n0.0333,"));

  const Reading reading(clip, video::CameraMethod::automatic);
  EXPECT_EQ(reading.format, "fingertip video");
  EXPECT_EQ(reading.trouble, "");
  ASSERT_GT(reading.frames.size(), 230);
  const auto blood = [](const Frame& frame) {
    return 0.02 * std::sin(2 * std::numbers::pi * 1.2 * frame.time_s);
  };
  for (const Frame& frame : reading.frames) {
    ASSERT_NEAR(frame.pulse[0], blood(frame) - blood(reading.frames.front()), 0.004);
  }
  // The first frame waited for the pulse to show that it repeats.
  EXPECT_NEAR(reading.frames.front().delay_s, 4, 0.2);
}

TEST_F(Camera, WritesNothingWhereThereIsNoPulse) {
  const std::string pattern =
      clips.make("pattern.mp4", {}, "-filter_complex testsrc=s=160x120:d=2 -preset ultrafast");
  const std::string glow = clips.of_fingertip("glow.mp4", 0);
  EXPECT_TRUE(ended(pulse(pattern), 3, "no face"));
  EXPECT_TRUE(ended(pulse(pattern, "fingertip"), 3, "no fingertip"));
  EXPECT_TRUE(ended(pulse(glow), 3, "no pulse in the fingertip"));
  EXPECT_TRUE(ended(pulse(glow, "fingertip"), 3, "no pulse in the fingertip"));
  EXPECT_FALSE(fs::exists(output));
}

TEST_F(Camera, RefusesTruncatedVideos) {
  const std::string whole = clips.of_fingertip("index-last.mp4", 0.02);
  for (const std::string& clip :
       {whole, clips.make("index-first.mp4", {whole}, "-c copy -movflags faststart"),
        clips.make("clip.mkv", {whole}, "-c copy"), clips.make("clip.avi", {whole}, "")}) {
    EXPECT_TRUE(ended(pulse(edited(clip, cut_short)), 2, "truncated")) << clip;
  }
  EXPECT_FALSE(fs::exists(output));
}

TEST_F(Camera, NamesTheCauseOfOtherBadInput) {
  const std::string clip = clips.of_fingertip("finger.mp4", 0.02);
  const auto garble = [](std::string& bytes) { bytes.replace(bytes.size() / 2, 9000, 9000, 'x'); };
  EXPECT_TRUE(ended(pulse(edited(clip, garble)), 2, "damaged"));
  EXPECT_TRUE(
      ended(pulse(clips.make("sound.mp4", {}, "-filter_complex sine=d=1")), 2, "no video stream"));
  EXPECT_TRUE(ended(
      pulse(clips.make("huge.avi", {}, "-filter_complex color=s=7680x4320 -frames:v 1 -c:v mjpeg")),
      2, "larger than the limit"));
  EXPECT_TRUE(ended(pulse(clips.folder().write("empty.mp4", "")), 2, "empty"));
  EXPECT_TRUE(ended(pulse(clips.folder().write("text.mp4", "hello")), 2, "not a whole MP4"));
  EXPECT_TRUE(ended(pulse(clips.folder() / "absent.mp4"), 2, "No such file"));
  EXPECT_TRUE(ended(pulse(clip, "me-rppg"), 2, "make models"));
  EXPECT_TRUE(ended(samepulse({"pulse", clip, "-o", clip}), 2, "would replace"));
}

TEST_F(Camera, OpensOnlyTheFileThatWasNamed) {
  const std::string clip = clips.of_fingertip("finger.mp4", 0.02);
  const TempDir& folder = clips.folder();
  const std::string list = "ffconcat version 1.0\nfile finger.mp4\n";
  const std::string playlist =
      "#EXTM3U\n#EXT-X-TARGETDURATION:8\n#EXTINF:8,\nfinger.mp4\n#EXT-X-ENDLIST\n";
  EXPECT_TRUE(ended(pulse(folder.write("list.mp4", list)), 2, "not a whole MP4"));
  EXPECT_TRUE(ended(pulse(folder.write("list.m3u8", playlist)), 2, "not a whole MP4"));
  EXPECT_TRUE(ended(pulse("concat:" + clip), 2, "No such file"));

  fs::rename(clip, folder / "concat:%d.mp4");
  EXPECT_TRUE(
      ended(run({"env", "-C", folder.path(), program("samepulse"), "pulse", "concat:%d.mp4"}), 0,
            "time,pulse"));
}

TEST_F(Camera, KnowsAVideoByItsNameOrItsFirstBytes) {
  const std::string clip = clips.of_fingertip("finger.mp4", 0.02);
  EXPECT_TRUE(video::is_video("IMG_0001.MOV"));
  EXPECT_TRUE(video::is_video(clips.folder().write("upload", read_file(clip))));
  EXPECT_FALSE(video::is_video(clips.folder().write("ring.csv", "time,ppg\n0,1\n")));
}

TEST_F(Camera, LoadsTheDecoderOnlyForVideo) {
  const Outcome libraries = run({"ldd", program("samepulse")});
  ASSERT_TRUE(ended(libraries, 0, "libc.so"));
  for (const char* name : {"libavcodec", "libdlib", "libprotobuf"}) {
    EXPECT_EQ(libraries.out.find(name), std::string::npos) << name;
  }
}

TEST_F(Camera, MeasuresAgreementWithAWearable) {
  clips.of_fingertip("finger.mp4", 0.02);
  const auto agreement = [&](double rate_hz) {
    std::string table = "time,ppg\n";
    for (int i = 0; i < 400; ++i) {
      table += fmt::format("{},{}\n", i / 50.0, std::sin(2 * std::numbers::pi * rate_hz * i / 50));
    }
    clips.folder().write("ring.csv", table);
    const std::string manifest = clips.folder().write(
        "match.csv", "person,session,token,wearable,offset\n1,1,finger.mp4,ring.csv,0.1\n");
    return number_after(samepulse({"eval", "camera", manifest, "--json"}).out, "median_corr");
  };
  EXPECT_GT(agreement(1.2), 0.95);
  EXPECT_LT(agreement(1.9), 0.2);
}

TEST_F(Camera, FusesWhatIsInstalledAndSaysWhich) {
  REQUIRE_SHARED("models/tn-rppg.h5");
  REQUIRE_SHARED("data/face/08.mp4");
  const std::string clip = clips.of_faces("face.mp4", "[a]null");
  EXPECT_TRUE(ended(pulse(clip), 0, "by skin colour.\n"));
  EXPECT_EQ(with_models({"models", "list"}).out, "");

  const std::string unnamed = clips.folder().write("a", read_file(shared("models/me-rppg.onnx")));
  EXPECT_TRUE(ended(with_models({"models", "add", unnamed}), 0, "Added me-rppg"));
  EXPECT_TRUE(ended(with_models({"models", "list"}), 0, "licence  MIT"));
  EXPECT_TRUE(ended(pulse(clip), 0, "by skin colour and ME-rPPG."));
  // Alone it would let in relays.
  const std::string fused = read_file(output);
  EXPECT_EQ(pulse(clip, "me-rppg").exit_code, 0);
  EXPECT_TRUE(read_file(output) == fused);

  EXPECT_TRUE(ended(with_models({"models", "add", shared("models/tn-rppg.h5")}), 0, "tn-rppg"));
  EXPECT_TRUE(ended(with_models({"models", "list", "--json"}), 0, R"("licence":"none stated")"));
  EXPECT_TRUE(ended(pulse(clip), 0, "by skin colour, TN-rPPG and ME-rPPG."));

  fs::resize_file(models + "/tn-rppg.h5", 5000);
  EXPECT_TRUE(ended(pulse(clip), 2, "tn-rppg.h5"));
  EXPECT_TRUE(ended(with_models({"models", "list"}), 2, "damaged"));
}

TEST_F(Camera, MatchesAFaceWithItsFingerByEveryMethod) {
  REQUIRE_SHARED("models/tn-rppg.h5");
  REQUIRE_SHARED("data/face/12.mp4");
  models = shared("models");
  for (const char* method : {"pos", "pbv", "me-rppg", "tn-rppg"}) {
    const Outcome outcome =
        with_models({"match", shared("data/face/12.mp4"), shared("data/face/12-finger.csv"),
                     "--start", "18", "--camera", method, "--method", "paper"});
    EXPECT_TRUE(ended(outcome, 0, "accept")) << method;
  }
}

TEST_F(Camera, MatchesAFaceSoonAndItsWrittenPulseAlikeButNoRelay) {
  REQUIRE_SHARED("data/face/17.mp4");
  const std::string face = shared("data/face/17.mp4");
  const std::string finger = shared("data/face/17-finger.csv");
  const Outcome seen = with_models({"match", face, finger, "--json"});
  ASSERT_TRUE(ended(seen, 0, "accept"));
  EXPECT_LT(number_after(seen.out, "after_s"), 20);

  ASSERT_EQ(pulse(face).exit_code, 0);
  const auto written = [&](const std::string& late_s) {
    return samepulse({"match", output, finger, "--offset", late_s, "--json"});
  };
  EXPECT_NEAR(number_after(written("0").out, "after_s"), number_after(seen.out, "after_s"), 2.5);
  for (const char* late_s : {"0.5", "0.7", "0.9", "1.4"})
    EXPECT_NE(written(late_s).exit_code, 0) << late_s;
}

TEST_F(Camera, NeverMatchesAStillPictureEvenWithItself) {
  REQUIRE_SHARED("models/me-rppg.onnx");
  REQUIRE_SHARED("data/face/08.mp4");
  models = shared("models");
  const std::string still =
      clips.of_faces("still.mp4",
                     "[a]trim=end_frame=1,loop=-1:1,setpts=N/30/TB,crop=280:256:'20+4*sin(8*t)':16,"
                     "noise=alls=6:allf=t",
                     "-preset veryfast", 12);
  for (const std::string& wearable : {shared("data/face/08-finger.csv").string(), still}) {
    EXPECT_TRUE(ended(with_models({"match", still, wearable}), 3, "still picture"));
  }
}

TEST_F(Camera, RefusesForeignWeights) {
  const auto add = [&](const std::string& bytes) {
    return with_models({"models", "add", clips.folder().write("weights", bytes)});
  };
  EXPECT_TRUE(ended(add("time,ppg\n0,1\n"), 2, "not a whole ONNX or HDF5 file"));
  EXPECT_TRUE(ended(add("\x89HDF\r\n"), 2, "not a whole ONNX or HDF5 file"));
  // An ONNX model whose graph has a name and nothing else.
  EXPECT_TRUE(ended(add("\x3A\x03\x12\x01g"), 2, "is missing"));
  EXPECT_FALSE(fs::exists(models));
}

TEST_F(Camera, RefusesDamagedWeights) {
  REQUIRE_SHARED("models/tn-rppg.h5");
  const auto add = [&](const std::string& name, const std::function<void(std::string&)>& edit) {
    return with_models({"models", "add", edited(shared("models/" + name), edit)});
  };
  EXPECT_TRUE(ended(add("me-rppg.onnx", cut_short), 2, "not a whole"));
  EXPECT_TRUE(ended(add("tn-rppg.h5", cut_short), 2, "not a whole"));
  const auto flip = [](std::string& bytes) { bytes[200'000] ^= 1; };
  EXPECT_TRUE(ended(add("me-rppg.onnx", flip), 2, "values differ"));
  EXPECT_TRUE(ended(add("tn-rppg.h5", flip), 2, "values differ"));
  // The sizes 32 and 64 of a tensor, as protobuf writes them.
  const auto transpose = [](std::string& bytes) {
    bytes.replace(bytes.find("\x08\x20\x08\x40"), 4, "\x08\x40\x08\x20");
  };
  EXPECT_TRUE(ended(add("me-rppg.onnx", transpose), 2, "has the shape 64×32, not 32×64"));
  EXPECT_FALSE(fs::exists(models));
}

TEST_F(Camera, FetchesOnlyTheFileThatItExpects) {
  const auto fetch = [&](const std::string& file, const std::string& sum) {
    return run({source_tree("scripts/fetch-model"), "file://" + file, sum, program("samepulse")},
               "", {"SAMEPULSE_MODELS=" + models});
  };
  EXPECT_TRUE(ended(fetch(clips.folder() / "absent", "0"), 2, "With no network"));
  EXPECT_TRUE(ended(fetch(clips.folder().write("other", "x"), "0"), 2, "Nothing was installed"));
  EXPECT_FALSE(fs::exists(models));

  REQUIRE_SHARED("models/me-rppg.onnx");
  const std::string file = clips.folder().write("a", read_file(shared("models/me-rppg.onnx")));
  EXPECT_TRUE(ended(fetch(file, run({"sha256sum", file}).out.substr(0, 64)), 0, "Added me-rppg"));
  EXPECT_TRUE(fs::exists(models + "/me-rppg.onnx"));
}

}  // namespace
}  // namespace samepulse::test
