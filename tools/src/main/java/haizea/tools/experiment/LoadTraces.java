package haizea.tools.experiment;

import haizea.core.placement.Workloads;
import haizea.formats.io.InputFiles;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import org.apache.commons.lang3.StringUtils;

/** Days of CPU use, one for each VM, as values of the extra {@code cpu-load}. */
record LoadTraces(List<String> series) {
    private static final int SAMPLES_A_DAY = 288;

    /** A VM a line: its name, then its percent for each 300 s. */
    static LoadTraces read(Path file) {
        List<String> series = new ArrayList<>();
        try (BufferedReader lines = new BufferedReader(InputFiles.text(file))) {
            int number = 0;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                number++;
                // A spreadsheet pads short and blank rows with separators.
                String row = StringUtils.stripEnd(line, ",; \t");
                if (row.contains(";") || row.contains("\t")) {
                    // Beside another separator, a comma between digits is a decimal one.
                    row = row.replaceAll("(?<=\\d),(?=\\d)", ".");
                }
                if (!row.isBlank()) {
                    series.add(samples(Workloads.loadWords(row), new Place(file, number)));
                }
            }
        } catch (IOException e) {
            throw InputException.cannot("read it", file, e);
        }
        if (series.isEmpty()) {
            throw new InputException(new Place(file, 0), "it has no VMs");
        }
        return new LoadTraces(series);
    }

    private static String samples(String[] words, Place place) {
        StringJoiner samples = new StringJoiner(" ");
        for (int i = Math.min(1, words.length - 1); i < words.length; i++) {
            try {
                samples.add(Values.plain(Values.decimal(words[i], 0, 1e9)));
            } catch (IllegalArgumentException e) {
                throw new InputException(
                        place, "expected a VM's name and then percentages, not " + Words.quote(words[i]));
            }
        }
        return samples.toString();
    }

    /** For want of real ones: each VM drifts around a level of its own. */
    static LoadTraces madeUp(int vms) {
        SplittableRandom random = new SplittableRandom(1);
        List<String> series = new ArrayList<>();
        for (int vm = 0; vm < vms; vm++) {
            double level = Math.min(60, 12 * random.nextExponential());
            StringJoiner samples = new StringJoiner(" ");
            double drift = 0;
            for (int i = 0; i < SAMPLES_A_DAY; i++) {
                drift = 0.7 * drift + 0.4 * random.nextGaussian();
                samples.add(Long.toString(Math.max(0, Math.round(level * (1 + drift)))));
            }
            series.add(samples.toString());
        }
        return new LoadTraces(series);
    }

    List<String> shuffled(long seed) {
        List<String> copy = new ArrayList<>(series);
        Collections.shuffle(copy, new Random(seed));
        return copy;
    }

    /** An annotation file that gives the leases of any trace these loads, in order of arrival. */
    void writeAnnotations(int count, PrintWriter out) {
        out.println("<lease-annotations>");
        for (int i = 0; i < count; i++) {
            out.println("<lease-annotation><extra><attr name='" + Workloads.CPU_LOAD + "' value='"
                    + series.get(i % series.size()) + "'/></extra></lease-annotation>");
        }
        out.println("</lease-annotations>");
    }
}
