
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'gauss' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'gauss'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'gauss' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('new', 'new', [CompletionResultType]::ParameterValue, 'Build a spec from flags and files')
            [CompletionResult]::new('fit', 'fit', [CompletionResultType]::ParameterValue, 'Estimate the mean and covariance of a table''s rows')
            [CompletionResult]::new('marginal', 'marginal', [CompletionResultType]::ParameterValue, 'Keep or drop variables')
            [CompletionResult]::new('condition', 'condition', [CompletionResultType]::ParameterValue, 'Condition on observed values, exact or noisy')
            [CompletionResult]::new('product', 'product', [CompletionResultType]::ParameterValue, 'Multiply densities: fuse independent estimates')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Add independent Gaussians')
            [CompletionResult]::new('transform', 'transform', [CompletionResultType]::ParameterValue, 'Apply a matrix, a map or formulas, and add noise')
            [CompletionResult]::new('filter', 'filter', [CompletionResultType]::ParameterValue, 'Track a state through a table of readings: a Kalman filter or smoother')
            [CompletionResult]::new('solve', 'solve', [CompletionResultType]::ParameterValue, 'Change variables: generalised least squares')
            [CompletionResult]::new('regress', 'regress', [CompletionResultType]::ParameterValue, 'Write the other variables as a linear function of some')
            [CompletionResult]::new('pdf', 'pdf', [CompletionResultType]::ParameterValue, 'Score points: density, distance and p-value')
            [CompletionResult]::new('cdf', 'cdf', [CompletionResultType]::ParameterValue, 'Give the probability of a box')
            [CompletionResult]::new('quantile', 'quantile', [CompletionResultType]::ParameterValue, 'Give the values that have a probability below them')
            [CompletionResult]::new('sample', 'sample', [CompletionResultType]::ParameterValue, 'Draw random rows')
            [CompletionResult]::new('describe', 'describe', [CompletionResultType]::ParameterValue, 'Report standard deviations, correlations, axes and more')
            [CompletionResult]::new('compare', 'compare', [CompletionResultType]::ParameterValue, 'Measure how far apart two specs are')
            [CompletionResult]::new('plot', 'plot', [CompletionResultType]::ParameterValue, 'Draw specs in the terminal, or as SVG')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print completions for a shell')
            [CompletionResult]::new('man', 'man', [CompletionResultType]::ParameterValue, 'Print a man page, or write them all')
            [CompletionResult]::new('schema', 'schema', [CompletionResultType]::ParameterValue, 'Print the JSON Schema of a spec')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'gauss;new' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--mean', '--mean', [CompletionResultType]::ParameterName, 'The mean. A number fills it [default: 0]')
            [CompletionResult]::new('--dim', '--dim', [CompletionResultType]::ParameterName, 'The number of variables')
            [CompletionResult]::new('--cov', '--cov', [CompletionResultType]::ParameterName, 'Variances: a number, a list or a matrix [default: 1]')
            [CompletionResult]::new('--sd', '--sd', [CompletionResultType]::ParameterName, 'Standard deviations: a number or a list')
            [CompletionResult]::new('--corr', '--corr', [CompletionResultType]::ParameterName, 'Beside --sd: a correlation matrix, or one number for every pair')
            [CompletionResult]::new('--precision', '--precision', [CompletionResultType]::ParameterName, 'The inverse covariance: a number, a list or a matrix')
            [CompletionResult]::new('--factor', '--factor', [CompletionResultType]::ParameterName, 'A matrix F with a row for each variable, and Σ = F Fᵀ')
            [CompletionResult]::new('--residual', '--residual', [CompletionResultType]::ParameterName, 'Beside --factor: variances to add, a number or a list')
            [CompletionResult]::new('--names', '--names', [CompletionResultType]::ParameterName, 'Names for the variables')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('--repair', '--repair', [CompletionResultType]::ParameterName, 'Take the nearest valid correlations, and keep the variances')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;fit' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--keep', '--keep', [CompletionResultType]::ParameterName, 'The columns to use, in this order: names, positions from 0, ranges (2:5) or globs (''px*''). May repeat')
            [CompletionResult]::new('--drop', '--drop', [CompletionResultType]::ParameterName, 'The columns to leave out. May repeat')
            [CompletionResult]::new('--by', '--by', [CompletionResultType]::ParameterName, 'Write one spec for each value of this column')
            [CompletionResult]::new('--weights', '--weights', [CompletionResultType]::ParameterName, 'Weigh each row by this column')
            [CompletionResult]::new('--kind', '--kind', [CompletionResultType]::ParameterName, 'The structure of the covariance')
            [CompletionResult]::new('--rank', '--rank', [CompletionResultType]::ParameterName, 'Keep K principal axes, over one residual variance: probabilistic PCA')
            [CompletionResult]::new('--ddof', '--ddof', [CompletionResultType]::ParameterName, 'Divide by the row count less this: 1 is unbiased, 0 is maximum likelihood')
            [CompletionResult]::new('--na', '--na', [CompletionResultType]::ParameterName, 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA')
            [CompletionResult]::new('--orient', '--orient', [CompletionResultType]::ParameterName, 'What the outer keys are, in JSON that is keyed by text twice')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('--of-mean', '--of-mean', [CompletionResultType]::ParameterName, 'Give the uncertainty of the mean: divide the covariance by the row count')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'The first row names the columns, even if it holds numbers')
            [CompletionResult]::new('--no-header', '--no-header', [CompletionResultType]::ParameterName, 'The first row is data, even if it holds text')
            [CompletionResult]::new('--skip-missing', '--skip-missing', [CompletionResultType]::ParameterName, 'Leave out rows with a missing value, and report how many')
            [CompletionResult]::new('--keep-last', '--keep-last', [CompletionResultType]::ParameterName, 'A row that is labelled Total, Mean or the like is data')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;marginal' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--keep', '--keep', [CompletionResultType]::ParameterName, 'The variables to keep, in this order. May repeat')
            [CompletionResult]::new('--drop', '--drop', [CompletionResultType]::ParameterName, 'The variables to leave out. May repeat')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;condition' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--given', '--given', [CompletionResultType]::ParameterName, 'What was observed: x=1,y=-2, a JSON object or a file. May repeat')
            [CompletionResult]::new('--points', '--points', [CompletionResultType]::ParameterName, 'A table of observations, in which blanks and absent columns are unknown')
            [CompletionResult]::new('--noise-var', '--noise-var', [CompletionResultType]::ParameterName, 'Variances of independent noise: one number for all, or one for each')
            [CompletionResult]::new('--noise-sd', '--noise-sd', [CompletionResultType]::ParameterName, 'The same as standard deviations')
            [CompletionResult]::new('--noise-cov', '--noise-cov', [CompletionResultType]::ParameterName, 'The covariance of the noise, such as ''2,1;1,2''')
            [CompletionResult]::new('--matrix', '--matrix', [CompletionResultType]::ParameterName, 'A, with a row for each output, such as ''1,0;0,1''. A number scales')
            [CompletionResult]::new('--offset', '--offset', [CompletionResultType]::ParameterName, 'b. A number shifts every output [default: 0]')
            [CompletionResult]::new('--names', '--names', [CompletionResultType]::ParameterName, 'Names for the outputs')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'A map from `regress` or `solve --as-map`, which picks its inputs by name')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'An output as a formula, such as ''d = x - y''. May repeat, and may use earlier outputs')
            [CompletionResult]::new('--expr', '--expr', [CompletionResultType]::ParameterName, 'An output as a formula, such as ''d = x - y''. May repeat, and may use earlier outputs')
            [CompletionResult]::new('--keep', '--keep', [CompletionResultType]::ParameterName, 'The variables to write for each row, in this order [default: all]')
            [CompletionResult]::new('--id', '--id', [CompletionResultType]::ParameterName, 'Copy this column to the front of each row, as `id`')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'The format of the rows; json is JSON Lines [default: json]')
            [CompletionResult]::new('--na', '--na', [CompletionResultType]::ParameterName, 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA')
            [CompletionResult]::new('--orient', '--orient', [CompletionResultType]::ParameterName, 'What the outer keys are, in JSON that is keyed by text twice')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('--linearize', '--linearize', [CompletionResultType]::ParameterName, 'Take formulas that are not affine to first order')
            [CompletionResult]::new('--sd', '--sd', [CompletionResultType]::ParameterName, 'Add each variable''s standard deviation, as NAME_sd')
            [CompletionResult]::new('--append', '--append', [CompletionResultType]::ParameterName, 'Keep every column of the table, and add the new ones after them')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'The first row names the columns, even if it holds numbers')
            [CompletionResult]::new('--no-header', '--no-header', [CompletionResultType]::ParameterName, 'The first row is data, even if it holds text')
            [CompletionResult]::new('--skip-missing', '--skip-missing', [CompletionResultType]::ParameterName, 'Leave out rows with a missing value, and report how many')
            [CompletionResult]::new('--keep-last', '--keep-last', [CompletionResultType]::ParameterName, 'A row that is labelled Total, Mean or the like is data')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;product' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('--union', '--union', [CompletionResultType]::ParameterName, 'Give the joint over all names, even if no spec holds them all')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;add' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('--union', '--union', [CompletionResultType]::ParameterName, 'Give the joint over all names, even if no spec holds them all')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;transform' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--matrix', '--matrix', [CompletionResultType]::ParameterName, 'A, with a row for each output, such as ''1,0;0,1''. A number scales')
            [CompletionResult]::new('--offset', '--offset', [CompletionResultType]::ParameterName, 'b. A number shifts every output [default: 0]')
            [CompletionResult]::new('--names', '--names', [CompletionResultType]::ParameterName, 'Names for the outputs')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'A map from `regress` or `solve --as-map`, which picks its inputs by name')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'An output as a formula, such as ''d = x - y''. May repeat, and may use earlier outputs')
            [CompletionResult]::new('--expr', '--expr', [CompletionResultType]::ParameterName, 'An output as a formula, such as ''d = x - y''. May repeat, and may use earlier outputs')
            [CompletionResult]::new('--axes', '--axes', [CompletionResultType]::ParameterName, 'Project onto the first K principal axes, from the mean')
            [CompletionResult]::new('--noise-var', '--noise-var', [CompletionResultType]::ParameterName, 'Variances of independent noise: one number for all, or one for each')
            [CompletionResult]::new('--noise-sd', '--noise-sd', [CompletionResultType]::ParameterName, 'The same as standard deviations')
            [CompletionResult]::new('--noise-cov', '--noise-cov', [CompletionResultType]::ParameterName, 'The covariance of the noise, such as ''2,1;1,2''')
            [CompletionResult]::new('--points', '--points', [CompletionResultType]::ParameterName, 'A table to apply the function to, row by row. - is standard input')
            [CompletionResult]::new('--id', '--id', [CompletionResultType]::ParameterName, 'Copy this column to the front of each row, as `id`')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'The format of the rows; json is JSON Lines [default: json]')
            [CompletionResult]::new('--na', '--na', [CompletionResultType]::ParameterName, 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA')
            [CompletionResult]::new('--orient', '--orient', [CompletionResultType]::ParameterName, 'What the outer keys are, in JSON that is keyed by text twice')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('--linearize', '--linearize', [CompletionResultType]::ParameterName, 'Take formulas that are not affine to first order')
            [CompletionResult]::new('--whiten', '--whiten', [CompletionResultType]::ParameterName, 'Divide each axis by its standard deviation')
            [CompletionResult]::new('--append', '--append', [CompletionResultType]::ParameterName, 'Keep the inputs too: the joint of x and y, or every column of the table')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'The first row names the columns, even if it holds numbers')
            [CompletionResult]::new('--no-header', '--no-header', [CompletionResultType]::ParameterName, 'The first row is data, even if it holds text')
            [CompletionResult]::new('--skip-missing', '--skip-missing', [CompletionResultType]::ParameterName, 'Leave out rows with a missing value, and report how many')
            [CompletionResult]::new('--keep-last', '--keep-last', [CompletionResultType]::ParameterName, 'A row that is labelled Total, Mean or the like is data')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;filter' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--points', '--points', [CompletionResultType]::ParameterName, 'A table with the readings of one step in each row. - is standard input')
            [CompletionResult]::new('--step', '--step', [CompletionResultType]::ParameterName, 'How the state moves before each row [default: it stays]')
            [CompletionResult]::new('--observe', '--observe', [CompletionResultType]::ParameterName, 'What the columns measure [default: the variables themselves]')
            [CompletionResult]::new('--noise-var', '--noise-var', [CompletionResultType]::ParameterName, 'Variances of independent noise: one number for all, or one for each')
            [CompletionResult]::new('--noise-sd', '--noise-sd', [CompletionResultType]::ParameterName, 'The same as standard deviations')
            [CompletionResult]::new('--noise-cov', '--noise-cov', [CompletionResultType]::ParameterName, 'The covariance of the noise, such as ''2,1;1,2''')
            [CompletionResult]::new('--keep', '--keep', [CompletionResultType]::ParameterName, 'The variables to write for each row, in this order [default: all]')
            [CompletionResult]::new('--id', '--id', [CompletionResultType]::ParameterName, 'Copy this column to the front of each row, as `id`')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'The format of the rows; json is JSON Lines [default: json]')
            [CompletionResult]::new('--na', '--na', [CompletionResultType]::ParameterName, 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA')
            [CompletionResult]::new('--orient', '--orient', [CompletionResultType]::ParameterName, 'What the outer keys are, in JSON that is keyed by text twice')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('--smooth', '--smooth', [CompletionResultType]::ParameterName, 'Condition each row on all rows, the later ones too')
            [CompletionResult]::new('--last', '--last', [CompletionResultType]::ParameterName, 'Write only the final spec, with the log-likelihood as its evidence')
            [CompletionResult]::new('--sd', '--sd', [CompletionResultType]::ParameterName, 'Add each variable''s standard deviation, as NAME_sd')
            [CompletionResult]::new('--append', '--append', [CompletionResultType]::ParameterName, 'Keep every column of the table, and add the new ones after them')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'The first row names the columns, even if it holds numbers')
            [CompletionResult]::new('--no-header', '--no-header', [CompletionResultType]::ParameterName, 'The first row is data, even if it holds text')
            [CompletionResult]::new('--skip-missing', '--skip-missing', [CompletionResultType]::ParameterName, 'Leave out rows with a missing value, and report how many')
            [CompletionResult]::new('--keep-last', '--keep-last', [CompletionResultType]::ParameterName, 'A row that is labelled Total, Mean or the like is data')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;solve' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--matrix', '--matrix', [CompletionResultType]::ParameterName, 'A, with a row for each measurement and a column for each unknown')
            [CompletionResult]::new('--offset', '--offset', [CompletionResultType]::ParameterName, 'b. A number is the same for every measurement [default: 0]')
            [CompletionResult]::new('--names', '--names', [CompletionResultType]::ParameterName, 'Names for the columns of A [default: the file''s header]')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('--intercept', '--intercept', [CompletionResultType]::ParameterName, 'Put a column of ones first, named `intercept`')
            [CompletionResult]::new('--rescale', '--rescale', [CompletionResultType]::ParameterName, 'Multiply the covariance by χ²/dof, for errors of unknown size')
            [CompletionResult]::new('--as-map', '--as-map', [CompletionResultType]::ParameterName, 'Write A′, b′ and Σ′ as a map: the answer for any measured value')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;regress' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--on', '--on', [CompletionResultType]::ParameterName, 'The inputs x: names, positions from 0, ranges (2:5) or globs (''px*'')')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;pdf' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'One point: 1,2 or x=1,y=2. May repeat')
            [CompletionResult]::new('--points', '--points', [CompletionResultType]::ParameterName, 'A table with a point in each row: CSV or the like, JSON or npy. - is standard input')
            [CompletionResult]::new('--by', '--by', [CompletionResultType]::ParameterName, 'Score each row under the group that this column names')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'The fields to write, in this order [default: all but z]')
            [CompletionResult]::new('--alpha', '--alpha', [CompletionResultType]::ParameterName, 'Exit 1 if a point has a p-value below P')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Pass with up to K such points, or a share such as 1% [default: 0]')
            [CompletionResult]::new('--id', '--id', [CompletionResultType]::ParameterName, 'Copy this column to the front of each row, as `id`')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'The format of the rows; json is JSON Lines [default: json]')
            [CompletionResult]::new('--na', '--na', [CompletionResultType]::ParameterName, 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA')
            [CompletionResult]::new('--orient', '--orient', [CompletionResultType]::ParameterName, 'What the outer keys are, in JSON that is keyed by text twice')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('--exact', '--exact', [CompletionResultType]::ParameterName, 'Take a fitted spec as exactly known, for a χ² p-value')
            [CompletionResult]::new('--familywise', '--familywise', [CompletionResultType]::ParameterName, 'Make P the chance that a table of good rows fails at all')
            [CompletionResult]::new('--only-failing', '--only-failing', [CompletionResultType]::ParameterName, 'Write only the rows with a p-value below P')
            [CompletionResult]::new('--append', '--append', [CompletionResultType]::ParameterName, 'Keep every column of the table, and add the new ones after them')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'The first row names the columns, even if it holds numbers')
            [CompletionResult]::new('--no-header', '--no-header', [CompletionResultType]::ParameterName, 'The first row is data, even if it holds text')
            [CompletionResult]::new('--skip-missing', '--skip-missing', [CompletionResultType]::ParameterName, 'Leave out rows with a missing value, and report how many')
            [CompletionResult]::new('--keep-last', '--keep-last', [CompletionResultType]::ParameterName, 'A row that is labelled Total, Mean or the like is data')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;cdf' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--lower', '--lower', [CompletionResultType]::ParameterName, 'Lower bounds: x=1,y=-2, or 1,2,-inf for all variables. May repeat')
            [CompletionResult]::new('--upper', '--upper', [CompletionResultType]::ParameterName, 'Upper bounds, in the same way')
            [CompletionResult]::new('--rtol', '--rtol', [CompletionResultType]::ParameterName, 'The relative error to reach, or else exit 4')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;quantile' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'The probabilities, such as 0.025,0.975')
            [CompletionResult]::new('--probability', '--probability', [CompletionResultType]::ParameterName, 'The probabilities, such as 0.025,0.975')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('--joint', '--joint', [CompletionResultType]::ParameterName, 'Hold all variables below their values at once')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;sample' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The number of rows, such as 1000 or 1e6')
            [CompletionResult]::new('--rows', '--rows', [CompletionResultType]::ParameterName, 'The number of rows, such as 1000 or 1e6')
            [CompletionResult]::new('--seed', '--seed', [CompletionResultType]::ParameterName, 'Draw the same rows every time [default: the system''s entropy]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'Start after this many rows')
            [CompletionResult]::new('--lower', '--lower', [CompletionResultType]::ParameterName, 'Lower bounds: x=1,y=-2, or 1,2,-inf for all variables. May repeat')
            [CompletionResult]::new('--upper', '--upper', [CompletionResultType]::ParameterName, 'Upper bounds, in the same way')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'The format of the rows; json is JSON Lines')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;describe' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'The probability that `interval` and `radius` hold')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'The fields to compute, in this order [default: all but precision and factor]')
            [CompletionResult]::new('--top', '--top', [CompletionResultType]::ParameterName, 'Give only the first K axes, each with its share of the variance')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'JSON, aligned tables to read, or a row for each variable: name, mean, sd, lower, upper')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;compare' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--max', '--max', [CompletionResultType]::ParameterName, 'Exit 1 if a field is over its limit, such as kl=0.1. May repeat')
            [CompletionResult]::new('--alpha', '--alpha', [CompletionResultType]::ParameterName, 'Exit 1 if the p-value is below P, and say what moved')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;plot' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--keep', '--keep', [CompletionResultType]::ParameterName, 'The variables to draw: names, positions from 0, ranges (2:5) or globs (''px*''). May repeat')
            [CompletionResult]::new('--points', '--points', [CompletionResultType]::ParameterName, 'A table of points to draw too. A large one is thinned evenly')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'The probabilities that the ellipses or bands hold')
            [CompletionResult]::new('--x', '--x', [CompletionResultType]::ParameterName, 'Where the variables stand along the band [default: their names if those are numbers, or evenly]')
            [CompletionResult]::new('--draws', '--draws', [CompletionResultType]::ParameterName, 'Add N random draws to the band, from the seed 0')
            [CompletionResult]::new('--range', '--range', [CompletionResultType]::ParameterName, 'Fix an axis, such as x=-3:3. A band has the axes x and y. May repeat')
            [CompletionResult]::new('--labels', '--labels', [CompletionResultType]::ParameterName, 'What the legend calls each spec [default: their groups, or the files'' names]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Write SVG to this file, or with - to standard output')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Write SVG to this file, or with - to standard output')
            [CompletionResult]::new('--na', '--na', [CompletionResultType]::ParameterName, 'One more spelling of a missing value, such as -999. May repeat. With '''', a group may be named NA')
            [CompletionResult]::new('--orient', '--orient', [CompletionResultType]::ParameterName, 'What the outer keys are, in JSON that is keyed by text twice')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('--band', '--band', [CompletionResultType]::ParameterName, 'Draw the mean and its band along the variables')
            [CompletionResult]::new('--equal', '--equal', [CompletionResultType]::ParameterName, 'Give the axes one scale')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'The first row names the columns, even if it holds numbers')
            [CompletionResult]::new('--no-header', '--no-header', [CompletionResultType]::ParameterName, 'The first row is data, even if it holds text')
            [CompletionResult]::new('--skip-missing', '--skip-missing', [CompletionResultType]::ParameterName, 'Leave out rows with a missing value, and report how many')
            [CompletionResult]::new('--keep-last', '--keep-last', [CompletionResultType]::ParameterName, 'A row that is labelled Total, Mean or the like is data')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;completions' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;man' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--dir', '--dir', [CompletionResultType]::ParameterName, 'Write every page into this folder')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;schema' {
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark, for a file in which 1,234 could mean either')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Write one matrix row on each line, as on a terminal')
            [CompletionResult]::new('--structured', '--structured', [CompletionResultType]::ParameterName, 'Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'gauss;help' {
            [CompletionResult]::new('new', 'new', [CompletionResultType]::ParameterValue, 'Build a spec from flags and files')
            [CompletionResult]::new('fit', 'fit', [CompletionResultType]::ParameterValue, 'Estimate the mean and covariance of a table''s rows')
            [CompletionResult]::new('marginal', 'marginal', [CompletionResultType]::ParameterValue, 'Keep or drop variables')
            [CompletionResult]::new('condition', 'condition', [CompletionResultType]::ParameterValue, 'Condition on observed values, exact or noisy')
            [CompletionResult]::new('product', 'product', [CompletionResultType]::ParameterValue, 'Multiply densities: fuse independent estimates')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Add independent Gaussians')
            [CompletionResult]::new('transform', 'transform', [CompletionResultType]::ParameterValue, 'Apply a matrix, a map or formulas, and add noise')
            [CompletionResult]::new('filter', 'filter', [CompletionResultType]::ParameterValue, 'Track a state through a table of readings: a Kalman filter or smoother')
            [CompletionResult]::new('solve', 'solve', [CompletionResultType]::ParameterValue, 'Change variables: generalised least squares')
            [CompletionResult]::new('regress', 'regress', [CompletionResultType]::ParameterValue, 'Write the other variables as a linear function of some')
            [CompletionResult]::new('pdf', 'pdf', [CompletionResultType]::ParameterValue, 'Score points: density, distance and p-value')
            [CompletionResult]::new('cdf', 'cdf', [CompletionResultType]::ParameterValue, 'Give the probability of a box')
            [CompletionResult]::new('quantile', 'quantile', [CompletionResultType]::ParameterValue, 'Give the values that have a probability below them')
            [CompletionResult]::new('sample', 'sample', [CompletionResultType]::ParameterValue, 'Draw random rows')
            [CompletionResult]::new('describe', 'describe', [CompletionResultType]::ParameterValue, 'Report standard deviations, correlations, axes and more')
            [CompletionResult]::new('compare', 'compare', [CompletionResultType]::ParameterValue, 'Measure how far apart two specs are')
            [CompletionResult]::new('plot', 'plot', [CompletionResultType]::ParameterValue, 'Draw specs in the terminal, or as SVG')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print completions for a shell')
            [CompletionResult]::new('man', 'man', [CompletionResultType]::ParameterValue, 'Print a man page, or write them all')
            [CompletionResult]::new('schema', 'schema', [CompletionResultType]::ParameterValue, 'Print the JSON Schema of a spec')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'gauss;help;new' {
            break
        }
        'gauss;help;fit' {
            break
        }
        'gauss;help;marginal' {
            break
        }
        'gauss;help;condition' {
            break
        }
        'gauss;help;product' {
            break
        }
        'gauss;help;add' {
            break
        }
        'gauss;help;transform' {
            break
        }
        'gauss;help;filter' {
            break
        }
        'gauss;help;solve' {
            break
        }
        'gauss;help;regress' {
            break
        }
        'gauss;help;pdf' {
            break
        }
        'gauss;help;cdf' {
            break
        }
        'gauss;help;quantile' {
            break
        }
        'gauss;help;sample' {
            break
        }
        'gauss;help;describe' {
            break
        }
        'gauss;help;compare' {
            break
        }
        'gauss;help;plot' {
            break
        }
        'gauss;help;completions' {
            break
        }
        'gauss;help;man' {
            break
        }
        'gauss;help;schema' {
            break
        }
        'gauss;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
