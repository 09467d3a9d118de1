
use builtin;
use str;

set edit:completion:arg-completer[gauss] = {|@words|
    fn spaces {|n|
        builtin:repeat $n ' ' | str:join ''
    }
    fn cand {|text desc|
        edit:complex-candidate $text &display=$text' '(spaces (- 14 (wcswidth $text)))$desc
    }
    var command = 'gauss'
    for word $words[1..-1] {
        if (str:has-prefix $word '-') {
            break
        }
        set command = $command';'$word
    }
    var completions = [
        &'gauss'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
            cand -V 'Print version'
            cand --version 'Print version'
            cand new 'Build a spec from flags and files'
            cand fit 'Estimate the mean and covariance of a table''s rows'
            cand marginal 'Keep or drop variables'
            cand condition 'Condition on observed values, exact or noisy'
            cand product 'Multiply densities: fuse independent estimates'
            cand transform 'Apply a matrix, a map or formulas, and add noise'
            cand solve 'Change variables: generalised least squares'
            cand regress 'Write the other variables as a linear function of some'
            cand pdf 'Score points: density, distance and p-value'
            cand cdf 'Give the probability of a box'
            cand sample 'Draw random rows'
            cand describe 'Report standard deviations, correlations, axes and more'
            cand compare 'Measure how far apart two specs are'
            cand plot 'Draw specs in the terminal, or as SVG'
            cand completions 'Print completions for a shell'
            cand man 'Print a man page, or write them all'
            cand schema 'Print the JSON Schema of a spec'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'gauss;new'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --mean 'The mean. A number fills it [default: 0]'
            cand --dim 'The number of variables'
            cand --cov 'Variances: a number, a list or a matrix [default: 1]'
            cand --sd 'Standard deviations: a number or a list'
            cand --corr 'Beside --sd: a correlation matrix, or one number for every pair'
            cand --precision 'The inverse covariance: a number, a list or a matrix'
            cand --factor 'A matrix F with a row for each variable, and Σ = F Fᵀ'
            cand --names 'Names for the variables'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;fit'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --keep 'The columns to use, in this order: names, positions from 0, ranges (2:5) or globs (''px*'')'
            cand --drop 'The columns to leave out'
            cand --kind 'The structure of the covariance'
            cand --ddof 'Divide by the row count less this: 1 is unbiased, 0 is maximum likelihood'
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand --of-mean 'Give the uncertainty of the mean: divide the covariance by the row count'
            cand --header 'The first row names the columns, even if it holds numbers'
            cand --no-header 'The first row is data, even if it holds text'
            cand --skip-missing 'Leave out rows with a missing value, and report how many'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;marginal'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --keep 'The variables to keep, in this order'
            cand --drop 'The variables to leave out'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;condition'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --given 'What was observed: x=1,y=-2, a JSON object or a file. May repeat'
            cand --noise-var 'Variances of independent noise: one number for all, or one for each'
            cand --noise-cov 'The covariance of the noise, such as ''2,1;1,2'''
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;product'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand --union 'Give the joint over all names, even if no spec holds them all'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;transform'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --matrix 'A, with a row for each output, such as ''1,0;0,1''. A number scales [default: 1]'
            cand --offset 'b. A number shifts every output [default: 0]'
            cand --names 'Names for the outputs'
            cand --map 'A map from `regress` or `solve --as-map`, which picks its inputs by name'
            cand -e 'An output as a formula, such as ''d = x - y''. May repeat'
            cand --expr 'An output as a formula, such as ''d = x - y''. May repeat'
            cand --noise-var 'Variances of independent noise: one number for all, or one for each'
            cand --noise-cov 'The covariance of the noise, such as ''2,1;1,2'''
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand --linearize 'Propagate formulas that are not affine to first order'
            cand --append 'Keep the inputs too: give the joint of x and y'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;solve'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --matrix 'A, with a row for each measurement and a column for each unknown'
            cand --offset 'b. A number is the same for every measurement [default: 0]'
            cand --names 'Names for the columns of A [default: the file''s header]'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand --intercept 'Put a column of ones first, named `intercept`'
            cand --rescale 'Multiply the covariance by χ²/dof, for errors of unknown size'
            cand --as-map 'Write A′, b′ and Σ′ as a map: the answer for any measured value'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;regress'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --on 'The inputs x: names, positions from 0, ranges (2:5) or globs (''px*'')'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;pdf'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --at 'One point: 1,2 or x=1,y=2. May repeat'
            cand --points 'A table with a point in each row: CSV or the like, JSON or npy. - is standard input'
            cand --id 'Copy this column to the front of each row, as `id`'
            cand --fields 'The fields to write, in this order [default: all]'
            cand --format 'The format of the rows; json is JSON Lines'
            cand --alpha 'Exit 1 if a point has a p-value below P'
            cand --allow 'Pass with up to K such points [default: 0]'
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand --header 'The first row names the columns, even if it holds numbers'
            cand --no-header 'The first row is data, even if it holds text'
            cand --skip-missing 'Leave out rows with a missing value, and report how many'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;cdf'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --lower 'Lower bounds: x=1,y=-2, or 1,2,-inf for all variables. May repeat'
            cand --upper 'Upper bounds, in the same way'
            cand --rtol 'The relative error to reach, or else exit 4'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;sample'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand -n 'The number of rows, such as 1000 or 1e6'
            cand --rows 'The number of rows, such as 1000 or 1e6'
            cand --seed 'Draw the same rows every time [default: the system''s entropy]'
            cand --skip 'Start after this many rows'
            cand --format 'The format of the rows; json is JSON Lines'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;describe'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --level 'The probability that `interval` and `radius` hold'
            cand --fields 'The fields to compute, in this order [default: all but precision and factor]'
            cand --format 'JSON, or aligned tables to read'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;compare'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --max 'Exit 1 if a field is over its limit, such as kl=0.1. May repeat'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;plot'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --keep 'The variables to draw: names, positions from 0, ranges (2:5) or globs (''px*'')'
            cand --points 'A table of points to draw too. A large one is thinned evenly'
            cand --level 'The probabilities that the ellipses hold'
            cand --labels 'What the legend calls each spec [default: the files'' names]'
            cand -o 'Write SVG to this file, or with - to standard output'
            cand --output 'Write SVG to this file, or with - to standard output'
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand --header 'The first row names the columns, even if it holds numbers'
            cand --no-header 'The first row is data, even if it holds text'
            cand --skip-missing 'Leave out rows with a missing value, and report how many'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;completions'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;man'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --dir 'Write every page into this folder'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;schema'= {
            cand --threads 'Use at most N threads [default: one for each processor]'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a spherical or diagonal `cov` as a number or a list'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;help'= {
            cand new 'Build a spec from flags and files'
            cand fit 'Estimate the mean and covariance of a table''s rows'
            cand marginal 'Keep or drop variables'
            cand condition 'Condition on observed values, exact or noisy'
            cand product 'Multiply densities: fuse independent estimates'
            cand transform 'Apply a matrix, a map or formulas, and add noise'
            cand solve 'Change variables: generalised least squares'
            cand regress 'Write the other variables as a linear function of some'
            cand pdf 'Score points: density, distance and p-value'
            cand cdf 'Give the probability of a box'
            cand sample 'Draw random rows'
            cand describe 'Report standard deviations, correlations, axes and more'
            cand compare 'Measure how far apart two specs are'
            cand plot 'Draw specs in the terminal, or as SVG'
            cand completions 'Print completions for a shell'
            cand man 'Print a man page, or write them all'
            cand schema 'Print the JSON Schema of a spec'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'gauss;help;new'= {
        }
        &'gauss;help;fit'= {
        }
        &'gauss;help;marginal'= {
        }
        &'gauss;help;condition'= {
        }
        &'gauss;help;product'= {
        }
        &'gauss;help;transform'= {
        }
        &'gauss;help;solve'= {
        }
        &'gauss;help;regress'= {
        }
        &'gauss;help;pdf'= {
        }
        &'gauss;help;cdf'= {
        }
        &'gauss;help;sample'= {
        }
        &'gauss;help;describe'= {
        }
        &'gauss;help;compare'= {
        }
        &'gauss;help;plot'= {
        }
        &'gauss;help;completions'= {
        }
        &'gauss;help;man'= {
        }
        &'gauss;help;schema'= {
        }
        &'gauss;help;help'= {
        }
    ]
    $completions[$command]
}
