/** The repository and commit behind each of the three folders. */
export const REPOSITORIES: Readonly<Record<string, string>> = {
  CoELA: "UMass-Embodied-AGI/CoELA/3e12dea925d735eefce33da71806ae9da6fcaf3f",
  tdw: "threedworld-mit/tdw/e28687dac79ef7a2aa25cc41569154b550e3fb84",
  magnebot: "alters-mit/magnebot/0ac9131b72d87ae60eee6f2e35a68cf59dd7a35b",
};

/** SHA-256, by path. The files in dataset_test are held out and were never read, so they have none. */
export const CHECKSUMS: Readonly<Record<string, string>> = {
  "CoELA/tdw_mat/dataset/dataset_train/1a_0_0.json": "6178c20da58172bb81c1ee3c1d8a048ef1ec0052ca8ade2d4efbf03b25239053",
  "CoELA/tdw_mat/dataset/dataset_train/1a_0_0_metadata.json":
    "b839adab215249443101e4a154def8fe5a3f0a4e06b67f8ee06d79d5f9878be1",
  "CoELA/tdw_mat/dataset/dataset_train/1a_0_1.json": "70143a0c233185fc04cdf7385fe17c02a8d336de18ee96efe744f296eaa650a1",
  "CoELA/tdw_mat/dataset/dataset_train/1a_0_1_metadata.json":
    "00eaf511445b926b30365fd5fa16b0225454d235dbb83d5ab98cb47e1176fff0",
  "CoELA/tdw_mat/dataset/dataset_train/1a_1_0.json": "ac774fc2dd4b16ab2adb199ee2ab722ac68dc20428b41e095390f8f00ad3c614",
  "CoELA/tdw_mat/dataset/dataset_train/1a_1_0_metadata.json":
    "9deee14aeb29867f67eb99fa3a168a8cb2fac4fb452a8463b27226487bdc009d",
  "CoELA/tdw_mat/dataset/dataset_train/1a_1_1.json": "ed94ac3ec342a6c966ade68884c3ac5d01b4c36a79af38fd3720a416f47e7ba5",
  "CoELA/tdw_mat/dataset/dataset_train/1a_1_1_metadata.json":
    "ba6254e6e6c7162dfde26de42777f51cb9786e8e6f81aaf499a31f6e2a7909b1",
  "CoELA/tdw_mat/dataset/dataset_train/1a_2_0.json": "fa691f3cfc62e6094ce32f3dcc01218f08607d225d638e170f5ea0855dac46b7",
  "CoELA/tdw_mat/dataset/dataset_train/1a_2_0_metadata.json":
    "32fa5663f50bdddb67862a8241c806793d4cba6be0834e2babafa29589223fe1",
  "CoELA/tdw_mat/dataset/dataset_train/1a_2_1.json": "edef9a83244d158e2ba12cf280f38fd6beb052b1c17cd0719037d8f1a0d46397",
  "CoELA/tdw_mat/dataset/dataset_train/1a_2_1_metadata.json":
    "cc8e6abe62dddf7ec0823e6a8f82ada277d34e22bcc6ee0b110fcc95375791ca",
  "CoELA/tdw_mat/dataset/dataset_train/4a_0_0.json": "6889694f024a18050d41b0e2ccd0a8db6b9ab956cf24b4359eac6aa4294ac19f",
  "CoELA/tdw_mat/dataset/dataset_train/4a_0_0_metadata.json":
    "20848495f732c6846071bf11cb07b3c000e659bb234672ec3e3ca3c8bbf5ce0a",
  "CoELA/tdw_mat/dataset/dataset_train/4a_0_1.json": "9b440d8305f2ea92b0947e8715e937e13ce46a09961a6c1b2bb574d73ca59f1b",
  "CoELA/tdw_mat/dataset/dataset_train/4a_0_1_metadata.json":
    "e21789dc9bcee769ecd1f2d2d6ca29372517855dfe1536bd177fd50754c349bf",
  "CoELA/tdw_mat/dataset/dataset_train/4a_1_0.json": "aa269f13c68837c3c19b36f9e5cc75db1c9a1554b6826724307c6d7b39a694de",
  "CoELA/tdw_mat/dataset/dataset_train/4a_1_0_metadata.json":
    "208b8b1b6c2e8206c696575d78ba1bb3f8feb5f4b93c7dbafba0c93ef3982594",
  "CoELA/tdw_mat/dataset/dataset_train/4a_1_1.json": "cac64b5f5ba4cd6ccad7b842996852c1eb5c34d171d98000af7bef6a734f4c8e",
  "CoELA/tdw_mat/dataset/dataset_train/4a_1_1_metadata.json":
    "1a8ebad1a52b83d75696aaa397083e1d2fc759510e253e6bd66f29819089edb8",
  "CoELA/tdw_mat/dataset/dataset_train/4a_2_0.json": "09d16b3dad41552f5cf74df4dd4a40770310c6b720740a68ba2ab7fae2f64feb",
  "CoELA/tdw_mat/dataset/dataset_train/4a_2_0_metadata.json":
    "65ed6d71c1efc7067852b4f0f6d99b1da3bdc5301f8298f72478310b76955580",
  "CoELA/tdw_mat/dataset/dataset_train/4a_2_1.json": "906d50fd9c7f9fdce7fed340a9e002d8b25138a65f0a40ee89667ce61999541a",
  "CoELA/tdw_mat/dataset/dataset_train/4a_2_1_metadata.json":
    "3b7916e6f15400c3aae6e8a5b847713225de874c432724d8de508190716f312f",
  "CoELA/tdw_mat/dataset/dataset_train/list.json": "4c62cc1c7e50109c1f2238e55b2a38ea0d201976b40003c7f00819e5d225cd4b",
  "CoELA/tdw_mat/dataset/dataset_train/name_map.json":
    "98a7c539dc844d1b13f18b126696ae3a7feea0ba77d1debdd9f47404af46912f",
  "CoELA/tdw_mat/dataset/dataset_train/test_env.json":
    "042296af5613ed9a4ea3fb93ec53a3727431c7d3f9f517a5f9a5fe8e297e3f7a",
  "CoELA/tdw_mat/dataset/room_types.json": "edf2b4dd97bedad8309a4630af14685dd152c1606476f6cfdb1f6647bd4d6e81",
  "magnebot/magnebot/data/scenes/occupancy_maps/1_0.npy":
    "e7af7b1dfc29dd8a2063a4f00971748b743363adb4ce2e74abcf7eed5e81ab89",
  "magnebot/magnebot/data/scenes/occupancy_maps/1_1.npy":
    "d5c3fe1a48edd93d116f4ec3a75f1c4dd8a55f0b4c631c14978eebc2e4f7c2f9",
  "magnebot/magnebot/data/scenes/occupancy_maps/1_2.npy":
    "bff759d8b0e1d7d57dd73bd0f67669255199ac8f0035fd272b4301c667baa096",
  "magnebot/magnebot/data/scenes/occupancy_maps/2_0.npy":
    "34e63b745cf8a6b3b03d9ab760c63b2f06610d4d85d5f8570e4342987925686d",
  "magnebot/magnebot/data/scenes/occupancy_maps/2_1.npy":
    "ced7e0b313ac29ce970ed8e1d7960d8669bc0f7e0a76a0076397cdb9925e61e9",
  "magnebot/magnebot/data/scenes/occupancy_maps/2_2.npy":
    "571ac6d1b66b6fe89a09cb626307db085fec08e976dfd5e5cd170845b4d0966a",
  "magnebot/magnebot/data/scenes/occupancy_maps/4_0.npy":
    "664b118d42dae9fcbc054fe6397e981ab3111df1ab24ab19dda488046cc64376",
  "magnebot/magnebot/data/scenes/occupancy_maps/4_1.npy":
    "cdd58f9ab863a37c243ee422cf1591be74cb26a0c9818b0b12160d9b3af4dec3",
  "magnebot/magnebot/data/scenes/occupancy_maps/4_2.npy":
    "5f16695d4b1f624bc64acdc25b254ce182f674a05d26f9e4b44428726a24a6fe",
  "magnebot/magnebot/data/scenes/occupancy_maps/5_0.npy":
    "6bf1105ce118a9cfc62dddbe6e12c855041d09a5ab2201baa567f0555cb2b0e0",
  "magnebot/magnebot/data/scenes/occupancy_maps/5_1.npy":
    "5345b852302ed379493317b9345680f068434151e86a114539bc166ba739afc7",
  "magnebot/magnebot/data/scenes/occupancy_maps/5_2.npy":
    "cad819a3cfd6f737c7a092cdb8ec75803c0e96b69a55d1752930b1e8d2115e10",
  "magnebot/magnebot/data/scenes/room_maps/1.npy": "64886b52812bbece1be14b342a0f0260699e86d319f87c8aca5fe98700068738",
  "magnebot/magnebot/data/scenes/room_maps/2.npy": "6530d7b4921bc8339c2600c12081c5e2ddece78154592dbaf91b2df7df3fbd15",
  "magnebot/magnebot/data/scenes/room_maps/4.npy": "aa5237c65e1bcc874b94709e392d63e7d649aab3467b326a8ffba137c3b9e9d2",
  "magnebot/magnebot/data/scenes/room_maps/5.npy": "b15beea24131fa93a6cc53509725ae9114c75af9a88007863e2e020c725dece0",
  "magnebot/magnebot/data/scenes/spawn_positions.json":
    "812944234f4e4148342e6634e262ff51e3b6b0bf6cb22d3ff1ca96dd8699446f",
  "tdw/Python/tdw/add_ons/floorplan_layouts.json": "80d84cf38ec28dd4e4ff31f8a2f1e57532ffa7e1752031d8769be2c5970c01fe",
  "tdw/Python/tdw/metadata_libraries/models_core.json":
    "1ab9e7f9fb3c669f4df84d3c4dc9e79014eeda0aeb0dd5e1ec65d35552145f3d",
};
