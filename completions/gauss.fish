# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_gauss_global_optspecs
    string join \n pretty structured decimal= threads= h/help V/version
end

function __fish_gauss_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_gauss_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_gauss_using_subcommand
    set -l cmd (__fish_gauss_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c gauss -n "__fish_gauss_needs_command" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_needs_command" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_needs_command" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_needs_command" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_needs_command" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_needs_command" -s V -l version -d 'Print version'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "new" -d 'Build a spec from flags and files'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "fit" -d 'Estimate the mean and covariance of a table\'s rows'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "marginal" -d 'Keep or drop variables'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "condition" -d 'Condition on observed values, exact or noisy'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "product" -d 'Multiply densities: fuse independent estimates'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "add" -d 'Add independent Gaussians'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "transform" -d 'Apply a matrix, a map or formulas, and add noise'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "filter" -d 'Track a state through a table of readings: a Kalman filter or smoother'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "solve" -d 'Change variables: generalised least squares'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "regress" -d 'Write the other variables as a linear function of some'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "pdf" -d 'Score points: density, distance and p-value'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "cdf" -d 'Give the probability of a box'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "quantile" -d 'Give the values that have a probability below them'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "sample" -d 'Draw random rows'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "describe" -d 'Report standard deviations, correlations, axes and more'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "compare" -d 'Measure how far apart two specs are'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "plot" -d 'Draw specs in the terminal, or as SVG'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "completions" -d 'Print completions for a shell'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "man" -d 'Print a man page, or write them all'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "schema" -d 'Print the JSON Schema of a spec'
complete -c gauss -n "__fish_gauss_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c gauss -n "__fish_gauss_using_subcommand new" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand new" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand new" -l mean -d 'The mean. A number fills it [default: 0]' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand new" -l dim -d 'The number of variables' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand new" -l cov -d 'Variances: a number, a list or a matrix [default: 1]' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand new" -l sd -d 'Standard deviations: a number or a list' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand new" -l corr -d 'Beside --sd: a correlation matrix, or one number for every pair' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand new" -l precision -d 'The inverse covariance: a number, a list or a matrix' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand new" -l factor -d 'A matrix F with a row for each variable, and Σ = F Fᵀ' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand new" -l residual -d 'Beside --factor: variances to add, a number or a list' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand new" -l names -d 'Names for the variables' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand new" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand new" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand new" -l repair -d 'Take the nearest valid correlations, and keep the variances'
complete -c gauss -n "__fish_gauss_using_subcommand new" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l keep -d 'The columns to use, in this order: names, positions from 0, ranges (2:5) or globs (\'px*\'). May repeat' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l drop -d 'The columns to leave out. May repeat' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l by -d 'Write one spec for each value of this column' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l weights -d 'Weigh each row by this column' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l kind -d 'The structure of the covariance' -r -f -a "full\t''
diagonal\t''
spherical\t''"
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l rank -d 'Keep K principal axes, over one residual variance: probabilistic PCA' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l ddof -d 'Divide by the row count less this: 1 is unbiased, 0 is maximum likelihood' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l na -d 'One more spelling of a missing value, such as -999. May repeat. With \'\', a group may be named NA' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l orient -d 'What the outer keys are, in JSON that is keyed by text twice' -r -f -a "columns\t''
index\t''"
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l of-mean -d 'Give the uncertainty of the mean: divide the covariance by the row count'
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l header -d 'The first row names the columns, even if it holds numbers'
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l no-header -d 'The first row is data, even if it holds text'
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l skip-missing -d 'Leave out rows with a missing value, and report how many'
complete -c gauss -n "__fish_gauss_using_subcommand fit" -l keep-last -d 'A row that is labelled Total, Mean or the like is data'
complete -c gauss -n "__fish_gauss_using_subcommand fit" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand marginal" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand marginal" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand marginal" -l keep -d 'The variables to keep, in this order. May repeat' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand marginal" -l drop -d 'The variables to leave out. May repeat' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand marginal" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand marginal" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand marginal" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l given -d 'What was observed: x=1,y=-2, a JSON object or a file. May repeat' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l points -d 'A table of observations, in which blanks and absent columns are unknown' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l noise-var -d 'Variances of independent noise: one number for all, or one for each' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l noise-sd -d 'The same as standard deviations' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l noise-cov -d 'The covariance of the noise, such as \'2,1;1,2\'' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l matrix -d 'A, with a row for each output, such as \'1,0;0,1\'. A number scales' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l offset -d 'b. A number shifts every output [default: 0]' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l names -d 'Names for the outputs' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l map -d 'A map from `regress` or `solve --as-map`, which picks its inputs by name' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand condition" -s e -l expr -d 'An output as a formula, such as \'d = x - y\'. May repeat, and may use earlier outputs' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l keep -d 'The variables to write for each row, in this order [default: all]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l id -d 'Copy this column to the front of each row, as `id`' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l format -d 'The format of the rows; json is JSON Lines [default: json]' -r -f -a "json\t''
csv\t''
tsv\t''
npy\t''"
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l na -d 'One more spelling of a missing value, such as -999. May repeat. With \'\', a group may be named NA' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l orient -d 'What the outer keys are, in JSON that is keyed by text twice' -r -f -a "columns\t''
index\t''"
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l linearize -d 'Take formulas that are not affine to first order'
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l sd -d 'Add each variable\'s standard deviation, as NAME_sd'
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l append -d 'Keep every column of the table, and add the new ones after them'
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l header -d 'The first row names the columns, even if it holds numbers'
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l no-header -d 'The first row is data, even if it holds text'
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l skip-missing -d 'Leave out rows with a missing value, and report how many'
complete -c gauss -n "__fish_gauss_using_subcommand condition" -l keep-last -d 'A row that is labelled Total, Mean or the like is data'
complete -c gauss -n "__fish_gauss_using_subcommand condition" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand product" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand product" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand product" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand product" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand product" -l union -d 'Give the joint over all names, even if no spec holds them all'
complete -c gauss -n "__fish_gauss_using_subcommand product" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand add" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand add" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand add" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand add" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand add" -l union -d 'Give the joint over all names, even if no spec holds them all'
complete -c gauss -n "__fish_gauss_using_subcommand add" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l matrix -d 'A, with a row for each output, such as \'1,0;0,1\'. A number scales' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l offset -d 'b. A number shifts every output [default: 0]' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l names -d 'Names for the outputs' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l map -d 'A map from `regress` or `solve --as-map`, which picks its inputs by name' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand transform" -s e -l expr -d 'An output as a formula, such as \'d = x - y\'. May repeat, and may use earlier outputs' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l axes -d 'Project onto the first K principal axes, from the mean' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l noise-var -d 'Variances of independent noise: one number for all, or one for each' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l noise-sd -d 'The same as standard deviations' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l noise-cov -d 'The covariance of the noise, such as \'2,1;1,2\'' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l points -d 'A table to apply the function to, row by row. - is standard input' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l id -d 'Copy this column to the front of each row, as `id`' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l format -d 'The format of the rows; json is JSON Lines [default: json]' -r -f -a "json\t''
csv\t''
tsv\t''
npy\t''"
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l na -d 'One more spelling of a missing value, such as -999. May repeat. With \'\', a group may be named NA' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l orient -d 'What the outer keys are, in JSON that is keyed by text twice' -r -f -a "columns\t''
index\t''"
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l linearize -d 'Take formulas that are not affine to first order'
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l whiten -d 'Divide each axis by its standard deviation'
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l append -d 'Keep the inputs too: the joint of x and y, or every column of the table'
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l header -d 'The first row names the columns, even if it holds numbers'
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l no-header -d 'The first row is data, even if it holds text'
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l skip-missing -d 'Leave out rows with a missing value, and report how many'
complete -c gauss -n "__fish_gauss_using_subcommand transform" -l keep-last -d 'A row that is labelled Total, Mean or the like is data'
complete -c gauss -n "__fish_gauss_using_subcommand transform" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l points -d 'A table with the readings of one step in each row. - is standard input' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l step -d 'How the state moves before each row [default: it stays]' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l observe -d 'What the columns measure [default: the variables themselves]' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l noise-var -d 'Variances of independent noise: one number for all, or one for each' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l noise-sd -d 'The same as standard deviations' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l noise-cov -d 'The covariance of the noise, such as \'2,1;1,2\'' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l keep -d 'The variables to write for each row, in this order [default: all]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l id -d 'Copy this column to the front of each row, as `id`' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l format -d 'The format of the rows; json is JSON Lines [default: json]' -r -f -a "json\t''
csv\t''
tsv\t''
npy\t''"
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l na -d 'One more spelling of a missing value, such as -999. May repeat. With \'\', a group may be named NA' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l orient -d 'What the outer keys are, in JSON that is keyed by text twice' -r -f -a "columns\t''
index\t''"
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l smooth -d 'Condition each row on all rows, the later ones too'
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l last -d 'Write only the final spec, with the log-likelihood as its evidence'
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l sd -d 'Add each variable\'s standard deviation, as NAME_sd'
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l append -d 'Keep every column of the table, and add the new ones after them'
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l header -d 'The first row names the columns, even if it holds numbers'
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l no-header -d 'The first row is data, even if it holds text'
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l skip-missing -d 'Leave out rows with a missing value, and report how many'
complete -c gauss -n "__fish_gauss_using_subcommand filter" -l keep-last -d 'A row that is labelled Total, Mean or the like is data'
complete -c gauss -n "__fish_gauss_using_subcommand filter" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand solve" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand solve" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand solve" -l matrix -d 'A, with a row for each measurement and a column for each unknown' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand solve" -l offset -d 'b. A number is the same for every measurement [default: 0]' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand solve" -l names -d 'Names for the columns of A [default: the file\'s header]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand solve" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand solve" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand solve" -l intercept -d 'Put a column of ones first, named `intercept`'
complete -c gauss -n "__fish_gauss_using_subcommand solve" -l rescale -d 'Multiply the covariance by χ²/dof, for errors of unknown size'
complete -c gauss -n "__fish_gauss_using_subcommand solve" -l as-map -d 'Write A′, b′ and Σ′ as a map: the answer for any measured value'
complete -c gauss -n "__fish_gauss_using_subcommand solve" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand regress" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand regress" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand regress" -l on -d 'The inputs x: names, positions from 0, ranges (2:5) or globs (\'px*\')' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand regress" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand regress" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand regress" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l at -d 'One point: 1,2 or x=1,y=2. May repeat' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l points -d 'A table with a point in each row: CSV or the like, JSON or npy. - is standard input' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l by -d 'Score each row under the group that this column names' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l fields -d 'The fields to write, in this order [default: all but z]' -r -f -a "pdf\t''
logpdf\t''
mahalanobis_sq\t''
p_value\t''
group\t''
posterior\t''
z\t''"
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l alpha -d 'Exit 1 if a point has a p-value below P' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l allow -d 'Pass with up to K such points, or a share such as 1% [default: 0]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l id -d 'Copy this column to the front of each row, as `id`' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l format -d 'The format of the rows; json is JSON Lines [default: json]' -r -f -a "json\t''
csv\t''
tsv\t''
npy\t''"
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l na -d 'One more spelling of a missing value, such as -999. May repeat. With \'\', a group may be named NA' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l orient -d 'What the outer keys are, in JSON that is keyed by text twice' -r -f -a "columns\t''
index\t''"
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l exact -d 'Take a fitted spec as exactly known, for a χ² p-value'
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l familywise -d 'Make P the chance that a table of good rows fails at all'
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l only-failing -d 'Write only the rows with a p-value below P'
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l append -d 'Keep every column of the table, and add the new ones after them'
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l header -d 'The first row names the columns, even if it holds numbers'
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l no-header -d 'The first row is data, even if it holds text'
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l skip-missing -d 'Leave out rows with a missing value, and report how many'
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -l keep-last -d 'A row that is labelled Total, Mean or the like is data'
complete -c gauss -n "__fish_gauss_using_subcommand pdf" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand cdf" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand cdf" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand cdf" -l lower -d 'Lower bounds: x=1,y=-2, or 1,2,-inf for all variables. May repeat' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand cdf" -l upper -d 'Upper bounds, in the same way' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand cdf" -l rtol -d 'The relative error to reach, or else exit 4' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand cdf" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand cdf" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand cdf" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand quantile" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand quantile" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand quantile" -s p -l probability -d 'The probabilities, such as 0.025,0.975' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand quantile" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand quantile" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand quantile" -l joint -d 'Hold all variables below their values at once'
complete -c gauss -n "__fish_gauss_using_subcommand quantile" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand sample" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand sample" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand sample" -s n -l rows -d 'The number of rows, such as 1000 or 1e6' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand sample" -l seed -d 'Draw the same rows every time [default: the system\'s entropy]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand sample" -l skip -d 'Start after this many rows' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand sample" -l lower -d 'Lower bounds: x=1,y=-2, or 1,2,-inf for all variables. May repeat' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand sample" -l upper -d 'Upper bounds, in the same way' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand sample" -l format -d 'The format of the rows; json is JSON Lines' -r -f -a "json\t''
csv\t''
tsv\t''
npy\t''"
complete -c gauss -n "__fish_gauss_using_subcommand sample" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand sample" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand sample" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand describe" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand describe" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand describe" -l level -d 'The probability that `interval` and `radius` hold' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand describe" -l fields -d 'The fields to compute, in this order [default: all but precision and factor]' -r -f -a "dim\t''
rank\t''
kind\t''
parameters\t''
mean\t''
sd\t''
corr\t''
partial_corr\t''
log_det\t''
entropy\t''
interval\t''
radius\t''
evidence\t''
axes\t''
precision\t''
factor\t''"
complete -c gauss -n "__fish_gauss_using_subcommand describe" -l top -d 'Give only the first K axes, each with its share of the variance' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand describe" -l format -d 'JSON, aligned tables to read, or a row for each variable: name, mean, sd, lower, upper' -r -f -a "json\t''
text\t''
csv\t''
tsv\t''"
complete -c gauss -n "__fish_gauss_using_subcommand describe" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand describe" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand describe" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand compare" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand compare" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand compare" -l max -d 'Exit 1 if a field is over its limit, such as kl=0.1. May repeat' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand compare" -l alpha -d 'Exit 1 if the p-value is below P, and say what moved' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand compare" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand compare" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand compare" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l keep -d 'The variables to draw: names, positions from 0, ranges (2:5) or globs (\'px*\'). May repeat' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l points -d 'A table of points to draw too. A large one is thinned evenly' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l level -d 'The probabilities that the ellipses or bands hold' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l x -d 'Where the variables stand along the band [default: their names if those are numbers, or evenly]' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l draws -d 'Add N random draws to the band, from the seed 0' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l range -d 'Fix an axis, such as x=-3:3. A band has the axes x and y. May repeat' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l labels -d 'What the legend calls each spec [default: their groups, or the files\' names]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand plot" -s o -l output -d 'Write SVG to this file, or with - to standard output' -r -F
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l na -d 'One more spelling of a missing value, such as -999. May repeat. With \'\', a group may be named NA' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l orient -d 'What the outer keys are, in JSON that is keyed by text twice' -r -f -a "columns\t''
index\t''"
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l band -d 'Draw the mean and its band along the variables'
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l equal -d 'Give the axes one scale'
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l header -d 'The first row names the columns, even if it holds numbers'
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l no-header -d 'The first row is data, even if it holds text'
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l skip-missing -d 'Leave out rows with a missing value, and report how many'
complete -c gauss -n "__fish_gauss_using_subcommand plot" -l keep-last -d 'A row that is labelled Total, Mean or the like is data'
complete -c gauss -n "__fish_gauss_using_subcommand plot" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand completions" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand completions" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand completions" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand completions" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand completions" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand man" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand man" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand man" -l dir -d 'Write every page into this folder' -r -f -a "(__fish_complete_directories)"
complete -c gauss -n "__fish_gauss_using_subcommand man" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand man" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand man" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand schema" -l decimal -d 'The decimal mark, for a file in which 1,234 could mean either' -r -f -a "point\t''
comma\t''"
complete -c gauss -n "__fish_gauss_using_subcommand schema" -l threads -d 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]' -r -f
complete -c gauss -n "__fish_gauss_using_subcommand schema" -l pretty -d 'Write one matrix row on each line, as on a terminal'
complete -c gauss -n "__fish_gauss_using_subcommand schema" -l structured -d 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`'
complete -c gauss -n "__fish_gauss_using_subcommand schema" -s h -l help -d 'Print help'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "new" -d 'Build a spec from flags and files'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "fit" -d 'Estimate the mean and covariance of a table\'s rows'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "marginal" -d 'Keep or drop variables'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "condition" -d 'Condition on observed values, exact or noisy'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "product" -d 'Multiply densities: fuse independent estimates'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "add" -d 'Add independent Gaussians'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "transform" -d 'Apply a matrix, a map or formulas, and add noise'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "filter" -d 'Track a state through a table of readings: a Kalman filter or smoother'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "solve" -d 'Change variables: generalised least squares'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "regress" -d 'Write the other variables as a linear function of some'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "pdf" -d 'Score points: density, distance and p-value'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "cdf" -d 'Give the probability of a box'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "quantile" -d 'Give the values that have a probability below them'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "sample" -d 'Draw random rows'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "describe" -d 'Report standard deviations, correlations, axes and more'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "compare" -d 'Measure how far apart two specs are'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "plot" -d 'Draw specs in the terminal, or as SVG'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "completions" -d 'Print completions for a shell'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "man" -d 'Print a man page, or write them all'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "schema" -d 'Print the JSON Schema of a spec'
complete -c gauss -n "__fish_gauss_using_subcommand help; and not __fish_seen_subcommand_from new fit marginal condition product add transform filter solve regress pdf cdf quantile sample describe compare plot completions man schema help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
