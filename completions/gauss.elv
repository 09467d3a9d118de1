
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
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand -h 'Print help'
            cand --help 'Print help'
            cand -V 'Print version'
            cand --version 'Print version'
            cand new 'Build a spec from flags and files'
            cand fit 'Estimate the mean and covariance of a table''s rows'
            cand marginal 'Keep or drop variables'
            cand condition 'Condition on observed values, exact or noisy'
            cand product 'Multiply densities: fuse independent estimates'
            cand add 'Add independent Gaussians'
            cand transform 'Apply a matrix, a map or formulas, and add noise'
            cand filter 'Track a state through a table of readings: a Kalman filter or smoother'
            cand solve 'Change variables: generalised least squares'
            cand regress 'Write the other variables as a linear function of some'
            cand pdf 'Score points: density, distance and p-value'
            cand cdf 'Give the probability of a box'
            cand quantile 'Give the values that have a probability below them'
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
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --mean 'The mean. A number fills it [default: 0]'
            cand --dim 'The number of variables'
            cand --cov 'Variances: a number, a list or a matrix [default: 1]'
            cand --sd 'Standard deviations: a number or a list'
            cand --corr 'Beside --sd: a correlation matrix, or one number for every pair'
            cand --precision 'The inverse covariance: a number, a list or a matrix'
            cand --factor 'A matrix F with a row for each variable, and Σ = F Fᵀ'
            cand --residual 'Beside --factor: variances to add, a number or a list'
            cand --names 'Names for the variables'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand --repair 'Take the nearest valid correlations, and keep the variances'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;fit'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --keep 'The columns to use, in this order: names, positions from 0, ranges (2:5) or globs (''px*''). May repeat'
            cand --drop 'The columns to leave out. May repeat'
            cand --by 'Write one spec for each value of this column'
            cand --weights 'Weigh each row by this column'
            cand --kind 'The structure of the covariance'
            cand --rank 'Keep K principal axes, over one residual variance: probabilistic PCA'
            cand --ddof 'Divide by the row count less this: 1 is unbiased, 0 is maximum likelihood'
            cand --na 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA'
            cand --orient 'What the outer keys are, in JSON that is keyed by text twice'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand --of-mean 'Give the uncertainty of the mean: divide the covariance by the row count'
            cand --header 'The first row names the columns, even if it holds numbers'
            cand --no-header 'The first row is data, even if it holds text'
            cand --skip-missing 'Leave out rows with a missing value, and report how many'
            cand --keep-last 'A row that is labelled Total, Mean or the like is data'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;marginal'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --keep 'The variables to keep, in this order. May repeat'
            cand --drop 'The variables to leave out. May repeat'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;condition'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --given 'What was observed: x=1,y=-2, a JSON object or a file. May repeat'
            cand --points 'A table of observations, in which blanks and absent columns are unknown'
            cand --noise-var 'Variances of independent noise: one number for all, or one for each'
            cand --noise-sd 'The same as standard deviations'
            cand --noise-cov 'The covariance of the noise, such as ''2,1;1,2'''
            cand --matrix 'A, with a row for each output, such as ''1,0;0,1''. A number scales'
            cand --offset 'b. A number shifts every output [default: 0]'
            cand --names 'Names for the outputs'
            cand --map 'A map from `regress` or `solve --as-map`, which picks its inputs by name'
            cand -e 'An output as a formula, such as ''d = x - y''. May repeat, and may use earlier outputs'
            cand --expr 'An output as a formula, such as ''d = x - y''. May repeat, and may use earlier outputs'
            cand --keep 'The variables to write for each row, in this order [default: all]'
            cand --id 'Copy this column to the front of each row, as `id`'
            cand --format 'The format of the rows; json is JSON Lines [default: json]'
            cand --na 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA'
            cand --orient 'What the outer keys are, in JSON that is keyed by text twice'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand --linearize 'Take formulas that are not affine to first order'
            cand --sd 'Add each variable''s standard deviation, as NAME_sd'
            cand --append 'Keep every column of the table, and add the new ones after them'
            cand --header 'The first row names the columns, even if it holds numbers'
            cand --no-header 'The first row is data, even if it holds text'
            cand --skip-missing 'Leave out rows with a missing value, and report how many'
            cand --keep-last 'A row that is labelled Total, Mean or the like is data'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;product'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand --union 'Give the joint over all names, even if no spec holds them all'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;add'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand --union 'Give the joint over all names, even if no spec holds them all'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;transform'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --matrix 'A, with a row for each output, such as ''1,0;0,1''. A number scales'
            cand --offset 'b. A number shifts every output [default: 0]'
            cand --names 'Names for the outputs'
            cand --map 'A map from `regress` or `solve --as-map`, which picks its inputs by name'
            cand -e 'An output as a formula, such as ''d = x - y''. May repeat, and may use earlier outputs'
            cand --expr 'An output as a formula, such as ''d = x - y''. May repeat, and may use earlier outputs'
            cand --axes 'Project onto the first K principal axes, from the mean'
            cand --noise-var 'Variances of independent noise: one number for all, or one for each'
            cand --noise-sd 'The same as standard deviations'
            cand --noise-cov 'The covariance of the noise, such as ''2,1;1,2'''
            cand --points 'A table to apply the function to, row by row. - is standard input'
            cand --id 'Copy this column to the front of each row, as `id`'
            cand --format 'The format of the rows; json is JSON Lines [default: json]'
            cand --na 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA'
            cand --orient 'What the outer keys are, in JSON that is keyed by text twice'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand --linearize 'Take formulas that are not affine to first order'
            cand --whiten 'Divide each axis by its standard deviation'
            cand --append 'Keep the inputs too: the joint of x and y, or every column of the table'
            cand --header 'The first row names the columns, even if it holds numbers'
            cand --no-header 'The first row is data, even if it holds text'
            cand --skip-missing 'Leave out rows with a missing value, and report how many'
            cand --keep-last 'A row that is labelled Total, Mean or the like is data'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;filter'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --points 'A table with the readings of one step in each row. - is standard input'
            cand --step 'How the state moves before each row [default: it stays]'
            cand --observe 'What the columns measure [default: the variables themselves]'
            cand --noise-var 'Variances of independent noise: one number for all, or one for each'
            cand --noise-sd 'The same as standard deviations'
            cand --noise-cov 'The covariance of the noise, such as ''2,1;1,2'''
            cand --keep 'The variables to write for each row, in this order [default: all]'
            cand --id 'Copy this column to the front of each row, as `id`'
            cand --format 'The format of the rows; json is JSON Lines [default: json]'
            cand --na 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA'
            cand --orient 'What the outer keys are, in JSON that is keyed by text twice'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand --smooth 'Condition each row on all rows, the later ones too'
            cand --last 'Write only the final spec, with the log-likelihood as its evidence'
            cand --sd 'Add each variable''s standard deviation, as NAME_sd'
            cand --append 'Keep every column of the table, and add the new ones after them'
            cand --header 'The first row names the columns, even if it holds numbers'
            cand --no-header 'The first row is data, even if it holds text'
            cand --skip-missing 'Leave out rows with a missing value, and report how many'
            cand --keep-last 'A row that is labelled Total, Mean or the like is data'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;solve'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --matrix 'A, with a row for each measurement and a column for each unknown'
            cand --offset 'b. A number is the same for every measurement [default: 0]'
            cand --names 'Names for the columns of A [default: the file''s header]'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand --intercept 'Put a column of ones first, named `intercept`'
            cand --rescale 'Multiply the covariance by χ²/dof, for errors of unknown size'
            cand --as-map 'Write A′, b′ and Σ′ as a map: the answer for any measured value'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;regress'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --on 'The inputs x: names, positions from 0, ranges (2:5) or globs (''px*'')'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;pdf'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --at 'One point: 1,2 or x=1,y=2. May repeat'
            cand --points 'A table with a point in each row: CSV or the like, JSON or npy. - is standard input'
            cand --by 'Score each row under the group that this column names'
            cand --fields 'The fields to write, in this order [default: all but z]'
            cand --alpha 'Exit 1 if a point has a p-value below P'
            cand --allow 'Pass with up to K such points, or a share such as 1% [default: 0]'
            cand --id 'Copy this column to the front of each row, as `id`'
            cand --format 'The format of the rows; json is JSON Lines [default: json]'
            cand --na 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA'
            cand --orient 'What the outer keys are, in JSON that is keyed by text twice'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand --exact 'Take a fitted spec as exactly known, for a χ² p-value'
            cand --familywise 'Make P the chance that a table of good rows fails at all'
            cand --only-failing 'Write only the rows with a p-value below P'
            cand --append 'Keep every column of the table, and add the new ones after them'
            cand --header 'The first row names the columns, even if it holds numbers'
            cand --no-header 'The first row is data, even if it holds text'
            cand --skip-missing 'Leave out rows with a missing value, and report how many'
            cand --keep-last 'A row that is labelled Total, Mean or the like is data'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;cdf'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --lower 'Lower bounds: x=1,y=-2, or 1,2,-inf for all variables. May repeat'
            cand --upper 'Upper bounds, in the same way'
            cand --rtol 'The relative error to reach, or else exit 4'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;quantile'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand -p 'The probabilities, such as 0.025,0.975'
            cand --probability 'The probabilities, such as 0.025,0.975'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand --joint 'Hold all variables below their values at once'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;sample'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand -n 'The number of rows, such as 1000 or 1e6'
            cand --rows 'The number of rows, such as 1000 or 1e6'
            cand --seed 'Draw the same rows every time [default: the system''s entropy]'
            cand --skip 'Start after this many rows'
            cand --lower 'Lower bounds: x=1,y=-2, or 1,2,-inf for all variables. May repeat'
            cand --upper 'Upper bounds, in the same way'
            cand --format 'The format of the rows; json is JSON Lines'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;describe'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --level 'The probability that `interval` and `radius` hold'
            cand --fields 'The fields to compute, in this order [default: all but precision and factor]'
            cand --top 'Give only the first K axes, each with its share of the variance'
            cand --format 'JSON, aligned tables to read, or a row for each variable: name, mean, sd, lower, upper'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;compare'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --max 'Exit 1 if a field is over its limit, such as kl=0.1. May repeat'
            cand --alpha 'Exit 1 if the p-value is below P, and say what moved'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;plot'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --keep 'The variables to draw: names, positions from 0, ranges (2:5) or globs (''px*''). May repeat'
            cand --points 'A table of points to draw too. A large one is thinned evenly'
            cand --level 'The probabilities that the ellipses or bands hold'
            cand --x 'Where the variables stand along the band [default: their names if those are numbers, or evenly]'
            cand --draws 'Add N random draws to the band, from the seed 0'
            cand --range 'Fix an axis, such as x=-3:3. A band has the axes x and y. May repeat'
            cand --labels 'What the legend calls each spec [default: their groups, or the files'' names]'
            cand -o 'Write SVG to this file, or with - to standard output'
            cand --output 'Write SVG to this file, or with - to standard output'
            cand --na 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA'
            cand --orient 'What the outer keys are, in JSON that is keyed by text twice'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand --band 'Draw the mean and its band along the variables'
            cand --equal 'Give the axes one scale'
            cand --header 'The first row names the columns, even if it holds numbers'
            cand --no-header 'The first row is data, even if it holds text'
            cand --skip-missing 'Leave out rows with a missing value, and report how many'
            cand --keep-last 'A row that is labelled Total, Mean or the like is data'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;completions'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;man'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --dir 'Write every page into this folder'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;schema'= {
            cand --decimal 'The decimal mark, for a file in which 1,234 could mean either'
            cand --threads 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]'
            cand --pretty 'Write one matrix row on each line, as on a terminal'
            cand --structured 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
            cand -h 'Print help'
            cand --help 'Print help'
        }
        &'gauss;help'= {
            cand new 'Build a spec from flags and files'
            cand fit 'Estimate the mean and covariance of a table''s rows'
            cand marginal 'Keep or drop variables'
            cand condition 'Condition on observed values, exact or noisy'
            cand product 'Multiply densities: fuse independent estimates'
            cand add 'Add independent Gaussians'
            cand transform 'Apply a matrix, a map or formulas, and add noise'
            cand filter 'Track a state through a table of readings: a Kalman filter or smoother'
            cand solve 'Change variables: generalised least squares'
            cand regress 'Write the other variables as a linear function of some'
            cand pdf 'Score points: density, distance and p-value'
            cand cdf 'Give the probability of a box'
            cand quantile 'Give the values that have a probability below them'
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
        &'gauss;help;add'= {
        }
        &'gauss;help;transform'= {
        }
        &'gauss;help;filter'= {
        }
        &'gauss;help;solve'= {
        }
        &'gauss;help;regress'= {
        }
        &'gauss;help;pdf'= {
        }
        &'gauss;help;cdf'= {
        }
        &'gauss;help;quantile'= {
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
