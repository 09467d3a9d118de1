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
    assert!(picture.contains("Thinned evenly to 1250 of 10000 points: one in every 8, plus the 50 farthest."));
    assert!((1251..=1301).contains(&picture.matches("<circle").count()));
    let picture =
        svg("gauss plot '{\"mean\":[0,0],\"sd\":1}' --points <(seq 9999 | sed '5002s/.*/9,9/; /,/!s/.*/0,0/')");
    assert_eq!(picture.matches(OUTLIER).count(), 1);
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

const OUTLIER: &str = "#e31a1c";

/// The corners of the first shape of this kind with more than `least` of them.
fn corners(picture: &str, tag: &str, least: usize) -> Vec<[f64; 2]> {
    let document = roxmltree::Document::parse(picture).unwrap();
    let corner = |pair: &str| <[&str; 2]>::from(pair.split_once(',').unwrap()).map(|number| number.parse().unwrap());
    let shapes = document.descendants().filter(|node| node.has_tag_name(tag));
    let mut all = shapes.map(|node| Vec::from_iter(node.attribute("points").unwrap().split(' ').map(corner)));
    all.find(|own| own.len() > least).unwrap()
}

fn extent(corners: &[[f64; 2]], axis: usize) -> [f64; 2] {
    [f64::min, f64::max].map(|pick| corners.iter().map(|corner| corner[axis]).reduce(pick).unwrap())
}

#[test]
fn equal_axes_keep_the_shape_of_an_ellipse() {
    let ellipse = corners(&svg("gauss new --sd 3,1 | gauss plot --equal"), "polyline", 50);
    let [[left, right], [top, bottom]] = [0, 1].map(|axis| extent(&ellipse, axis));
    assert!(((right - left) / (bottom - top) - 3.0).abs() < 0.01);
}

#[test]
fn a_range_fixes_an_axis_and_cuts_what_lies_outside() {
    let picture = svg("gauss new --names a,b | gauss plot --range a=-1:1");
    assert_eq!(extent(&corners(&picture, "polygon", 20), 0), extent(&corners(&picture, "polygon", 3), 0));
    shell("gauss new --names a,b | gauss plot --range c=0:1").refuses(3, &["--range", "'c'"]);
    shell("gauss new | gauss plot --range x=1:0").refuses(2, &["rising"]);
}

#[test]
fn a_band_follows_its_places_for_any_number_of_variables() {
    let picture = svg("gauss new --mean 4,0,1 --sd 1 | gauss plot --band --x 4,0,1 --draws 2");
    let (line, count) = (corners(&picture, "polyline", 2), picture.matches("<polyline").count());
    assert!(((line[2][0] - line[0][0]) / (line[1][0] - line[0][0]) - 4.0).abs() < 0.01 && count == 3);
    assert!(svg("gauss new --dim 1e5 | gauss plot --band").len() < 200_000);
    assert_eq!(
        svg("gauss new --dim 9 | gauss plot --band --points <(printf 't,v\n1,0\n2,5\n')").matches(OUTLIER).count(),
        1
    );
}

#[test]
fn four_variables_fit_a_terminal_of_32_lines_with_bars_and_outliers() {
    let run = shell("gauss new --dim 4 > s; gauss sample s -n 300 --seed 1 | gauss plot s --points -");
    assert!(run.text().lines().count() < 32 && run.out.contains('█') && run.out.contains('×'), "{run}");
}

#[test]
fn a_file_is_replaced_only_by_a_whole_picture() {
    let run = shell(
        "echo old > a.svg; gauss new > s; (trap '' XFSZ; ulimit -f 1; gauss plot s -o a.svg) || true; cat a.svg; ls -A",
    );
    assert_eq!(run.text(), "old\na.svg\nfixtures\ns\n");
}

#[test]
fn thinning_keeps_both_of_two_groups_that_take_turns() {
    let picture = svg("gauss plot '{\"mean\":[0,0],\"sd\":1}' --points <(yes $'1,1\\n9,9' | head -n 10000)");
    assert!((560..=740).contains(&picture.matches(OUTLIER).count()), "{}", picture.matches(OUTLIER).count());
}

#[test]
fn names_along_a_band_keep_their_hyphens() {
    assert!(svg("gauss new --names north-east,south-west --mean 1,2 | gauss plot --band").contains("north-east"));
}

#[test]
fn thinning_spares_the_points_farthest_from_a_band() {
    for row in 3000..3004 {
        let table = format!("seq 6000 | awk '{{ print $1 / 600 \",\" ($1 == {row} ? 1000 : 0) }}'");
        assert_eq!(
            svg(&format!("gauss new --dim 11 | gauss plot --band --points <({table})")).matches(OUTLIER).count(),
            1
        );
    }
}

#[test]
fn the_points_of_a_band_go_by_the_names_of_its_axes() {
    let band = "gauss new --mean 10=1,20=2,30=3 --sd 0.2 | gauss plot --band --points";
    let pictures =
        [r"x,y\n10,1\n20,5\n", r"y,note,x\n1,a,10\n5,b,20\n"].map(|table| svg(&format!("{band} <(printf '{table}')")));
    assert!(pictures[0] == pictures[1] && pictures[0].matches(OUTLIER).count() == 1);
}

/// Each of ten whole numbers is as frequent as the others.
#[test]
fn the_bars_of_whole_numbers_have_no_gaps() {
    let picture = shell("gauss new --mean 4.5 --sd 2.9 | gauss plot --points <(seq 1000 | awk '{ print $1 % 10 }')");
    let lowest = picture.text().lines().rfind(|line| line.contains('█')).unwrap();
    let bars = lowest.trim_matches(|letter| letter != '█');
    assert!(bars.chars().count() > 20 && bars.chars().filter(|&letter| letter != '█').count() <= 2, "{picture}");
}

#[test]
fn long_names_along_a_band_stay_apart() {
    let names = "gauss new --names temperature_sensor_room_1,temperature_sensor_room_2 | gauss plot --band";
    assert!(texts(&svg(names)).contains(&"temperature_sensor_room_2".to_owned()));
    let iris = shell(
        "gauss new --names 'sepal length (cm),sepal width (cm),petal length (cm),petal width (cm)' | gauss plot --band",
    );
    assert_eq!(iris.text().matches('(').count(), iris.text().matches("(cm)").count(), "{iris}");
}
