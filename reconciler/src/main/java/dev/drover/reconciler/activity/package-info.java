/** The log of what has happened to rollouts, pools and nodes. Histories and notifications are read from it, and no decision is. */
@NullMarked
package dev.drover.reconciler.activity;

import org.jspecify.annotations.NullMarked;
