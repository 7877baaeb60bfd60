#!/usr/bin/env python
from dokodare.console import main

if __name__ == "__main__":
    main()
