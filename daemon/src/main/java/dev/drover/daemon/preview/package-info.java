/** Tells the controller what a target would do to this host, and changes nothing. */
@NullMarked
package dev.drover.daemon.preview;

import org.jspecify.annotations.NullMarked;
