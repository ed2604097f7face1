use crate::support::*;

const PYRAMID: &str = "v 0 2 0\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\nv -1 0 1\nf 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 2\nf 2 3 4 5\n";

fn picture(folder: &Folder, file: &str) -> (f64, Picture) {
    let mut command = folder.judder(
        "--headless --frames 1 --size 200x200 --no-hud --screenshot shot.png --json --model",
    );
    let run = folder.start(command.arg(file)).finish().json();
    (number(&run["triangles"]), Picture::read(folder, "shot.png"))
}

#[test]
fn a_model_is_fitted_and_lit_whichever_way_its_faces_wind() {
    let folder = Folder::new();
    folder.write("Große Pyramide.OBJ", PYRAMID);
    folder.write("inside-out.obj", PYRAMID.replace("f 1 5 2", "f 2 5 1"));
    let (triangles, shown) = picture(&folder, "Große Pyramide.OBJ");
    assert_eq!(triangles, 6.0);
    assert!((0.35..0.7).contains(&shown.height_filled()));
    assert!(shown.pixels[100 * 200 + 100][0] > 150, "the face towards us is bright");
    assert_eq!(picture(&folder, "inside-out.obj").1.difference(&shown), 0.0);
}

#[test]
fn a_glb_and_a_gltf_with_a_buffer_beside_it_are_the_same_model() {
    let folder = Folder::new();
    let buffer = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    let json = r#"{"asset":{"version":"2.0"},"buffers":[{URI"byteLength":36}],"bufferViews":[{"buffer":0,"byteLength":36}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]}"#;
    std::fs::create_dir(folder.path("my models")).unwrap();
    folder.write("my models/a b.bin", &buffer);
    folder.write("my models/a.gltf", json.replace("URI", r#""uri":"a%20b.bin","#));
    let padded = format!("{:400}", json.replace("URI", ""));
    let [version, length, json_length, buffer_length] = [2u32, 464, 400, 36].map(u32::to_le_bytes);
    let parts: [&[u8]; 9] = [
        b"glTF",
        &version,
        &length,
        &json_length,
        b"JSON",
        padded.as_bytes(),
        &buffer_length,
        b"BIN\0",
        &buffer,
    ];
    folder.write("a.glb", parts.concat());
    let overwriting = ["--model", "my models/a.gltf", "--log", "my models/a b.bin"];
    folder
        .start(folder.judder("--headless").args(overwriting))
        .finish()
        .assert_fails(1, "would overwrite");
    let glb = picture(&folder, "a.glb");
    assert!(
        glb.0 == 1.0 && glb.1.height_filled() > 0.3 && glb == picture(&folder, "my models/a.gltf")
    );

    // The same triangle, turned away from us.
    let middle_from_behind = |material: &str| {
        let parts = format!(
            r#""nodes":[{{"mesh":0,"rotation":[0,1,0,0]}}],"materials":[{material}],"meshes""#
        );
        let json = json
            .replace(r#""meshes""#, &parts)
            .replace(r#"{"attributes""#, r#"{"material":0,"attributes""#);
        folder.write("my models/back.gltf", json.replace("URI", r#""uri":"a%20b.bin","#));
        picture(&folder, "my models/back.gltf").1.pixels[110 * 200 + 110][0]
    };
    assert!(middle_from_behind("{}") < 50 && middle_from_behind(r#"{"doubleSided":true}"#) > 150);
}

#[test]
fn a_bad_model_is_named_before_any_window_opens_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.write("good.obj", PYRAMID);
    folder.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    std::fs::File::create(folder.path("huge.stl")).unwrap().set_len(2 << 30).unwrap();
    for (arguments, cause) in [
        ("--model bad.obj", "bad.obj: a face has an index out of range"),
        ("compare --model missing.glb", "missing.glb: No such file"),
        ("--model huge.stl", "huge.stl: the model is over the limit of 1 GiB"),
        ("--model good.obj --log good.obj", "would overwrite"),
        ("compare --model good.obj --plot good.obj", "would overwrite"),
    ] {
        folder.run(arguments).assert_fails(1, cause);
    }
}

#[test]
fn a_skinned_mesh_is_not_moved_by_its_own_node() {
    let folder = Folder::new();
    folder.write(
        "a.bin",
        [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 3.0, 0.0].map(f32::to_le_bytes).concat(),
    );
    let shown = |node: &str| {
        let json = r#"{"asset":{"version":"2.0"},"buffers":[{"uri":"a.bin","byteLength":36}],
            "bufferViews":[{"buffer":0,"byteLength":36}],"nodes":[{"mesh":0 NODE}],
            "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
            "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]}"#;
        folder.write("a.gltf", json.replace("NODE", node));
        picture(&folder, "a.gltf")
    };
    assert!(shown(r#","skin":0,"rotation":[0,0,0.7,0.7]"#) == shown(""));
    assert!(shown(r#","rotation":[0,0,0.7,0.7]"#) != shown(""));
}

#[test]
fn a_count_of_millions_in_a_tiny_gltf_takes_no_memory() {
    let folder = Folder::new();
    folder.write(
        "a.bin",
        [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 3.0, 0.0].map(f32::to_le_bytes).concat(),
    );
    let json = r#"{"asset":{"version":"2.0"},"buffers":[{"uri":"a.bin","byteLength":36}],
        "bufferViews":[{"buffer":0,"byteLength":36}],"nodes":[{"mesh":0 NODE}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
                     {"componentType":5126,"count":89000000,"type":"VEC3"}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0 MORE}}]}]}"#;
    let instanced = r#","extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}"#;
    // The model is read before the window opens, so a good one fails only for want of a display.
    for (node, more, cause) in [(instanced, "", "10 million"), ("", r#","NORMAL":1"#, "no display")]
    {
        folder.write("a.gltf", json.replace("NODE", node).replace("MORE", more));
        let script = "ulimit -v 500000; $JUDDER --model a.gltf";
        folder.start(folder.command("bash").args(["-c", script])).finish().assert_fails(1, cause);
    }
}
