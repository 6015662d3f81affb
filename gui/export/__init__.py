"""The Export dialog, and the exports that need Qt: pictures of charts, and PDF."""
