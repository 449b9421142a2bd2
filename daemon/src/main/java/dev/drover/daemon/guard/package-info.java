/** What undoes an update that is not confirmed in time: a script on a real host, and its stand-in elsewhere. */
@NullMarked
package dev.drover.daemon.guard;

import org.jspecify.annotations.NullMarked;
