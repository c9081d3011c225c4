package haizea.tools.experiment;

import java.util.DoubleSummaryStatistics;
import java.util.Map;

/** Draws means as bars, with a line from the least value to the most. All its text is the program's own. */
final class BarCharts {
    private static final int LEFT = 250;
    private static final int WIDTH = 380;
    private static final int ROW = 22;

    private BarCharts() {}

    static String svg(Map<String, Map<String, DoubleSummaryStatistics>> charts) {
        StringBuilder body = new StringBuilder();
        int y = 0;
        for (Map.Entry<String, Map<String, DoubleSummaryStatistics>> chart : charts.entrySet()) {
            y += 2 * ROW;
            body.append(
                    "<text x='" + LEFT + "' y='" + (y - 8) + "' font-weight='bold'>" + chart.getKey() + "</text>\n");
            double most = chart.getValue().values().stream()
                    .mapToDouble(DoubleSummaryStatistics::getMax)
                    .max()
                    .orElse(0);
            for (Map.Entry<String, DoubleSummaryStatistics> bar :
                    chart.getValue().entrySet()) {
                body.append(bar(bar.getKey(), bar.getValue(), most > 0 ? WIDTH / most : 0, y));
                y += ROW;
            }
        }
        return "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='" + (y + ROW)
                + "' font-family='sans-serif' font-size='13'>\n" + "<rect width='100%' height='100%' fill='white'/>\n"
                + body + "</svg>\n";
    }

    private static String bar(String label, DoubleSummaryStatistics values, double scale, int y) {
        long end = LEFT + Math.round(values.getMax() * scale);
        return "<text x='" + (LEFT - 8) + "' y='" + (y + 13) + "' text-anchor='end'>" + label + "</text>"
                + "<rect x='" + LEFT + "' y='" + y + "' width='" + Math.round(values.getAverage() * scale)
                + "' height='17' fill='#6b9ac4'/>"
                + "<path d='M" + (LEFT + Math.round(values.getMin() * scale)) + " " + (y + 8) + "H" + end
                + "' stroke='#222'/>"
                + "<text x='" + (end + 6) + "' y='" + (y + 13) + "'>" + Results.rounded(values.getAverage())
                + "</text>\n";
    }
}
