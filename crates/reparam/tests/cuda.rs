//! Device slices in and out, over the mock driver of the Python tests.

#![cfg(target_os = "linux")]

use std::env;
use std::path::Path;
use std::process::Command;

use reparam::cuda::cudarc::driver::CudaContext;
use reparam::{Error, Generator, cuda, special};

const TEST: &str = "device_slices_have_the_bits_of_the_cpu";

/// The library path is read when a process starts, so the test runs again in a child.
fn rerun_on_the_mock() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cuda");
    let folder = tempfile::tempdir().unwrap();
    let mock = folder.path().join("libcuda.so");
    let built = Command::new("c++")
        .args(["-std=c++17", "-shared", "-fPIC", "-o"])
        .args([&mock, &sources.join("mock.cpp")])
        .arg(format!("-DMOCK_FOLDER={:?}", folder.path()))
        .arg(format!("-DMOCK_HEADER={:?}", sources.join("host.h")))
        .arg("-ldl")
        .status();
    assert!(built.expect("the tests need a C++ compiler").success());
    let child = Command::new(env::current_exe().unwrap())
        .args(["--exact", TEST])
        .env("LD_LIBRARY_PATH", folder.path())
        .env("REPARAM_NVRTC", &mock)
        .env("REPARAM_CACHE_DIR", "")
        .env("ON_THE_MOCK", "1")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&child.stdout);
    assert!(printed.contains("1 passed"), "{printed}");
}

#[test]
fn device_slices_have_the_bits_of_the_cpu() -> Result<(), Box<dyn std::error::Error>> {
    if env::var_os("ON_THE_MOCK").is_none() {
        rerun_on_the_mock();
        return Ok(());
    }
    assert_eq!(cuda::devices()?[1].architecture, 90);
    let stream = CudaContext::new(0)?.default_stream();
    let (rng, twin, shapes) = (Generator::new(1), Generator::new(1), [0.3, 2.5, 40.0]);
    let on_device = stream.clone_htod(&shapes)?;
    let [mut x, mut slope] = [stream.alloc_zeros::<f32>(3)?, stream.alloc_zeros(3)?];

    let bad = stream.clone_htod(&[1.0f32, -2.0, 3.0])?;
    let refusal = rng.on(&stream).gamma(1.0, &bad).fill(&mut x);
    assert!(matches!(refusal, Err(Error::Parameter { name: "scale", value: -2.0, index: 1, .. })));

    let call = rng.on(&stream).standard_gamma(&on_device).offset(7);
    call.fill_with_grad(&mut x, [&mut slope])?;
    let [mut wanted, mut wanted_slope] = [[0.0f32; 3]; 2];
    twin.standard_gamma(&shapes).offset(7).fill_with_grad(&mut wanted, [&mut wanted_slope])?;
    assert_eq!(stream.clone_dtoh(&x)?, wanted);
    assert_eq!(stream.clone_dtoh(&slope)?, wanted_slope);

    cuda::special::gamma_sample_grad(&stream, 2.5, &x.slice(1..), &mut slope.slice_mut(..2))?;
    assert_eq!(stream.clone_dtoh(&slope)?[0], special::gamma_sample_grad(2.5, wanted[1]));

    rng.on(&stream).standard_gamma(&bad).validate(false).fill(&mut x)?;
    let refused: Vec<_> = stream.clone_dtoh(&x)?.iter().map(|draw| draw.is_nan()).collect();
    assert_eq!(refused, [false, true, false]);

    let short = cuda::special::exp(&stream, &x.slice(1..), &mut slope).unwrap_err();
    assert_eq!(short.to_string(), "x has 2 elements, but the output has 3");
    let elsewhere = CudaContext::new(1)?.default_stream();
    let far = cuda::special::exp(&elsewhere, &x, &mut slope).unwrap_err();
    assert!(far.to_string().starts_with("x is on device 0"));
    Ok(())
}
