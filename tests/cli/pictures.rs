//! `plot`, by reading the picture back.

use crate::harness::{shell, worst};

fn svg(script: &str) -> String {
    shell(&format!("{script} -o -")).text().to_owned()
}

fn elements<'a>(document: &'a roxmltree::Document, tag: &'a str) -> impl Iterator<Item = roxmltree::Node<'a, 'a>> {
    document.descendants().filter(move |node| node.has_tag_name(tag))
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    elements(&document, "text").map(|node| node.text().unwrap_or_default().trim().to_owned()).collect()
}

/// The corners of the first curve across, in the units of the axis whose ticks 0 and 2 come first.
fn first_curve(svg: &str) -> Vec<f64> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let tick = |label| elements(&document, "text").find(|node| node.text().unwrap().trim() == label).unwrap();
    let [zero, two] = ["0", "2"].map(|label| tick(label).attribute("x").unwrap().parse::<f64>().unwrap());
    let corners = elements(&document, "polyline").next().unwrap().attribute("points").unwrap().split(' ');
    corners
        .map(|corner| 2.0 * (corner.split(',').next().unwrap().parse::<f64>().unwrap() - zero) / (two - zero))
        .collect()
}

#[test]
fn an_ellipse_holds_its_stated_probability() {
    let across = first_curve(&svg("gauss new --sd 1,5 --corr 0.7 | gauss plot"));
    assert!((worst(across) - 2.4477).abs() < 1e-3);
}

#[test]
fn a_singular_spec_is_a_segment_or_a_point() {
    let across = first_curve(&svg("gauss new --sd 1,5 --corr 1 | gauss plot"));
    assert!(across.len() == 2 && (worst(across) - 1.96).abs() < 1e-3);
    let point = svg("gauss new --mean 3,4 --sd 0 | gauss plot");
    assert_eq!((point.matches("<circle").count(), point.matches("<polyline").count()), (1, 0));
}

#[test]
fn names_stay_text() {
    let texts = texts(&svg(r#"gauss plot '{"names":["a<b\u0007","R&D"],"mean":[0,0],"cov":1}' --labels '</svg>'"#));
    assert!(["a<b", "R&D", "</svg>"].iter().all(|name| texts.contains(&(*name).to_owned())), "{texts:?}");
}

#[test]
fn a_large_table_is_thinned_and_says_so() {
    let picture = svg("gauss new --dim 3 > s; gauss sample s -n 10000 --seed 1 | gauss plot s --keep 2,0 --points -");
    assert!(picture.contains("Thinned evenly to 1250 of 10000 points: one in every 8."));
    assert_eq!(picture.matches("<circle").count(), 1250 + 1);
}

#[test]
fn a_corner_plot_has_up_to_eight_variables() {
    assert_eq!(svg("gauss new --dim 8 | gauss plot").matches("<polyline").count(), 8 * 9 / 2);
    shell("gauss new --dim 9 | gauss plot").refuses(3, &["--keep"]);
}

#[test]
fn the_terminal_picture_fits_and_has_a_legend() {
    let run = shell(
        "gauss new --names x,y > prior.json; gauss new --mean y=1 > sensor.json; gauss plot prior.json sensor.json",
    );
    let text = run.text();
    assert!(text.contains("1 prior") && text.contains("2 sensor") && !text.contains('\u{1b}'), "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 80) && text.contains(|c| ('⠁'..='⣿').contains(&c)));
}

#[test]
fn extreme_scales_give_finite_coordinates() {
    for flags in [
        "--mean 1e300,-1e-300 --sd 1e150,1e-150",
        "--mean 1e20,0 --sd 1,0",
        "--mean 1.7e308 --sd 1e154",
        "--cov 5e-324",
    ] {
        let picture = svg(&format!("gauss new {flags} | gauss plot"));
        assert!(!picture.contains("NaN") && !picture.contains("inf"), "{flags}");
    }
}

#[test]
fn a_label_that_does_not_fit_stands_whole_in_a_caption() {
    let plot = "gauss new --names a,b,c,the_frequency_of_the_carrier --mean 0,0,0,1e9 | gauss plot";
    for picture in [shell(plot).text(), &svg(plot)] {
        assert!(
            picture.contains("(1) the_frequency_of_the_carrier − 1000000000") && picture.contains('…'),
            "{picture}"
        );
    }
}
