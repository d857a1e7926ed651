"""`tensorlite site`: a course as a static JupyterLite site, where `import torch` is tensorlite."""
