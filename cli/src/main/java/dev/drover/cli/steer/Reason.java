package dev.drover.cli.steer;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code --reason}, and refuses one that says nothing, or too much. */
class Reason implements ITypeConverter<String> {
    private static final int LONGEST = 500;

    /** For a command that needs none. */
    static final class OrNone extends Reason {
        @Override
        public String convert(String text) {
            return text.isBlank() ? "" : super.convert(text);
        }
    }

    @Override
    public String convert(String text) {
        if (text.isBlank() || text.length() > LONGEST) {
            throw new TypeConversionException("it must say why, in at most " + LONGEST + " characters");
        }
        return text.strip();
    }
}
