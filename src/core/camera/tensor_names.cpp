#include "core/camera/tensor_names.hpp"

// ME-rPPG was exported from Keras through PyTorch. Keras numbers each kind of layer in the order
// of creation, and the exporter names the tensors that it has folded by their nodes' numbers.
namespace samepulse::camera {
namespace {

std::string layer(const char* kind, int number) {
  return number == 0 ? kind : kind + ("_" + std::to_string(number));
}

std::string folded(const char* operation, int node) {
  return "onnx::" + layer(operation, node);
}

std::string scope(const char* kind, int number) {
  return kind + std::to_string(number) + ".";
}

std::string root(const char* part, int sequence) {
  return "model." + std::string(part) + "._functional._torch_params.infinite_pulse" +
         layer("/sequential", sequence) + "/";
}

struct MambaNumbers {
  int order;
  int first_dense;
  int first_node;
};

void name_mamba(TensorNames& names, const std::string& role, const std::string& path,
                MambaNumbers numbers) {
  const int variable = 4 * numbers.order;
  names[role + "W_in"] = path + layer("/dense", numbers.first_dense) + "/kernel";
  names[role + "W_out"] = path + layer("/dense", numbers.first_dense + 1) + "/kernel";
  names[role + "delta_bias"] = path + layer("/variable", variable);
  names[role + "Alog"] = path + layer("/variable", variable + 1);
  names[role + "norm_w"] =
      path + layer("/rms_norm", numbers.order) + layer("/variable", variable + 3);
  names[role + "conv_w"] = folded("Conv", numbers.first_node);
  names[role + "conv_b"] = folded("Add", numbers.first_node + 2);
  names[role + "D"] = folded("Mul", numbers.first_node + 7);
}

void name_unit(TensorNames& names, const std::string& role, const std::string& parent, int unit,
               int node) {
  const std::string path = parent + layer("/ss_conv", unit);
  const int dense = 6 + 4 * unit;
  const std::string describe = path + layer("/sequential", 7 + unit) + layer("/dense", dense);
  names[role + "conv1_w"] = folded("Conv", node);
  names[role + "conv1_b"] = folded("Add", node + 2);
  names[role + "dense_w"] = describe + "/kernel";
  names[role + "dense_b"] = describe + "/bias";
  name_mamba(names, role + "mamba.", path + layer("/mamba2", unit + 2),
             {unit, dense + 2, node + 7});
  names[role + "P"] = path + layer("/dense", dense + 1) + "/kernel";
  names[role + "conv2_w"] = folded("Conv", node + 15);
  names[role + "conv2_b"] = folded("Add", node + 17);
}

}  // namespace

TensorNames me_rppg_tensor_names() {
  TensorNames names;
  int node = 2242;
  for (int block = 0; block < 4; ++block) {
    const std::string role = scope("block", block);
    const std::string path = root("network", 4) + layer("ssc_block", block);
    names[role + "W"] = path + layer("/dense", block) + "/kernel";
    for (int unit = 0; unit < 2; ++unit, node += 18) {
      name_unit(names, role + scope("unit", unit), path + layer("/sequential", block),
                2 * block + unit, node);
    }
    names[role + "down_w"] = folded("Conv", node);
    // The last two blocks have odd sides, and their padding takes a number.
    node += block < 2 ? 3 : 4;
    names[role + "down_b"] = folded("Add", node - 1);
  }
  names["head.W"] = root("out_proj", 5) + "dense_4/kernel";
  for (int i = 0; i < 2; ++i) {
    name_mamba(names, scope("head.mamba", i), root("head", 6) + layer("mamba2", i),
               {8 + i, 38 + 2 * i, node + 4 + 12 * i});
  }
  names["head.dense_w"] = root("head", 6) + "dense_5/kernel";
  names["head.dense_b"] = root("head", 6) + "dense_5/bias";
  return names;
}

TensorNames tn_rppg_tensor_names() {
  TensorNames names;
  const auto add = [&](const std::string& layer) {
    for (const char* part : {"/vars/0", "/vars/1"}) names[layer + part] = layer + part;
  };
  for (const char* section : {"/sequential/layers/conv2d", "/sequential_1/layers/conv2d"}) {
    for (const std::string part : {"layers", "attn1", "attn2", "d1", "d2", "g1", "g2"})
      add(part + section);
    for (const std::string part : {"d1", "d2", "g1", "g2"}) add(part + section + "_1");
  }
  for (const char* layer : {"da/layers/dense", "db/layers/dense"}) add(layer);
  return names;
}

}  // namespace samepulse::camera
